"""The commands for authors."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from schedlab_clusters.errors import SchedlabError

from .shared import JOBS, ClusterKind, Jobs, app, get_programs, lab_names, latest_session


@app.command()
def new(
    name: Annotated[Path, typer.Argument(help="The new lab's folder. Its last part is the lab's name.")],
    files: Annotated[
        list[str] | None, typer.Option("--from", help="Make it from this dump of a broken cluster.")
    ] = None,
    from_playground: Annotated[
        bool, typer.Option("--from-playground", help="Make it from the running playground, which you have broken.")
    ] = False,
    workload: Annotated[str | None, typer.Option(help="The one that it is about, as NAMESPACE/KIND/NAME.")] = None,
    fixed: Annotated[list[str] | None, typer.Option(help="A dump of the same cluster after its repair.")] = None,
    keep_names: Annotated[bool, typer.Option("--keep-names", help="Do not replace names, labels and images.")] = False,
) -> None:
    """Write a lab for you to change: a small example, or one that is made from a broken cluster."""
    from ..authoring.new import require_free, scaffold

    if not files and not from_playground:
        if workload or fixed or keep_names:
            raise SchedlabError("--workload, --fixed and --keep-names go with --from or --from-playground.")
        print(scaffold(name))
        return
    from ..authoring.from_dump.making import make_lab
    from ..twin.source import from_files, from_objects

    if files and from_playground:
        raise SchedlabError("Give --from or --from-playground, not both.")
    require_free(name.expanduser())
    if files:
        source = from_files(files)
    else:
        if (session := latest_session()).is_graded:
            raise SchedlabError(
                f"{session.spec.shown_name} is running, and is no playground. Start one: schedlab playground"
            )
        session.use().wait_until_settled()
        source = from_objects(session.snapshot().objects)
    get_programs()
    print(make_lab(name, source, workload, from_files(fixed) if fixed else None, keep_names=keep_names))


@app.command()
def verify(
    labs: Annotated[
        list[str] | None, typer.Argument(help="Names or folders. Default: all labs.", autocompletion=lab_names)
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first variant to verify.")] = 0,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="How many variants, counting up from there.")] = 1,
    replay: Annotated[
        bool, typer.Option("--replay", help="Also prove that each journal scores as it did live.")
    ] = False,
    quick: Annotated[bool, typer.Option("--quick", help="For each seed, try only the start and one fix.")] = False,
    jobs: Jobs = JOBS,
    cluster: ClusterKind = None,
) -> None:
    """Prove that labs start at 0, pass with each fix and fail with each non-fix. Uses clusters of its own."""
    from ..authoring.verify import verify_labs
    from ..scenario.catalog import find_labs, lab_folders

    folders, faults, left_out = find_labs(labs) if labs else lab_folders(), 0, 0
    get_programs()
    findings = verify_labs(folders, range(seed, seed + seeds), replay=replay, jobs=jobs, cluster=cluster, quick=quick)
    with closing(findings):
        for finding in findings:
            faults += finding.objection is not None
            left_out += finding.is_left_out
            if finding.objection:
                print(f"FAULT  {finding.subject}: {finding.objection}", flush=True)
            else:
                print(f"ok     {finding.subject}", flush=True)
    if faults:
        print(f"Faults found: {faults}.")
    else:
        print("Nothing was verified." if left_out == len(folders) else "All verified.")
    raise typer.Exit(1 if faults else 0)
