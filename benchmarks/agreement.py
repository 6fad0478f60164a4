"""Compares `explain` with the real kube-scheduler on random cases: python -m benchmarks.agreement --cases 10000"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from schedlab.explain import Explanation, explain
from schedlab_clusters.kube.objects import Json, name_of, namespace_of

from .bare import bare_control_plane
from .random_cases import RandomCluster
from .real_scheduler import Answer, RealScheduler

PODS_PER_CLUSTER = 20


@dataclass
class Tally:
    cases: int = 0
    unschedulable: int = 0
    disagreements: list[Json] = field(default_factory=list)
    # Cases in which the filter rejected a node, and those in which nothing else rejected that node.
    rejected: Counter[str] = field(default_factory=Counter)
    alone: Counter[str] = field(default_factory=Counter)

    def add(self, objects: list[Json], written: Json, stored: Json, real: Answer) -> None:
        self.cases += 1
        self.unschedulable += not real.feasible
        for form, pod in (("written", written), ("stored", stored)):
            model = explain([*objects, pod], name_of(pod), namespace_of(pod), suggest=False)
            if (ours := _answer(model)) != real:
                dump = {"kind": "List", "items": [*objects, pod]}
                self.disagreements.append({"pod": name_of(pod), "as": form, "real": real, "model": ours, **dump})
                break
        by_node = [{found.plugin for found in failed} for failed in model.rejections.values()]
        self.rejected.update(set().union(*by_node))
        self.alone.update(set().union(*(plugins for plugins in by_node if len(plugins) == 1)))

    def report(self) -> Iterator[str]:
        yield f"{self.cases} cases, {self.unschedulable} with no feasible node, {len(self.disagreements)} disagreements"
        yield f"{'Filter':<20}{'rejected a node':>16}{'as the only one':>18}"
        for plugin, count in self.rejected.most_common():
            yield f"{plugin:<20}{count / self.cases:>16.1%}{self.alone[plugin] / self.cases:>18.1%}"


def _answer(model: Explanation) -> Answer:
    return Answer(sorted(model.feasible), None if model.feasible else model.summary)


def compare(folder: Path, cases: int, seed: int) -> Tally:
    tally = Tally()
    with bare_control_plane(folder) as api:
        scheduler = RealScheduler(api, folder)
        for number in range(cases):
            if number % PODS_PER_CLUSTER == 0:
                cluster = RandomCluster(seed, number // PODS_PER_CLUSTER)
                scheduler.stage(cluster)
            before, pod = scheduler.objects, cluster.subject(number)
            tally.add(before, pod, *scheduler.ask(pod))
            if tally.cases % 500 == 0:
                print(f"{tally.cases} of {cases}: {len(tally.disagreements)} disagreements", file=sys.stderr)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="schedlab-agreement-") as scratch:
        tally = compare(Path(scratch), arguments.cases, arguments.seed)
    print(*tally.report(), sep="\n")
    if tally.disagreements:
        kept = Path(tempfile.mkdtemp(prefix="schedlab-disagreements-"))
        for found in tally.disagreements:
            (kept / f"{found['pod']}.json").write_text(json.dumps(found))
            print(f"{found['pod']}, as {found['as']}:\n  real  {found['real']}\n  model {found['model']}")
        sys.exit(f"Each is saved as a dump for `schedlab explain --from` in {kept}")


if __name__ == "__main__":
    main()
