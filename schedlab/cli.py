"""The `schedlab` command. Each command imports what it needs, so that `--help` and `list` are instant."""

import json
import os
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from schedlab_clusters.errors import SchedlabError

from .home import Home

if TYPE_CHECKING:
    from .session import Session

NOT_YET, COULD_NOT = 1, 2
_NEXT_STEPS = 'Work on it in `schedlab shell`, or here after `eval "$(schedlab env)"`.'

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Jobs = Annotated[int, typer.Option(min=1, max=64, help="How many clusters work at once. Each needs about 600 MB.")]
_JOBS = min(os.cpu_count() or 1, 4)
ClusterKind = Annotated[str | None, typer.Option("--cluster", help="Where it runs: sim, the simulator, or kind.")]


def _show(view: Any) -> None:
    from rich.console import Console

    console = Console(highlight=False)
    console.width = min(console.width, 110)
    console.print(view, crop=False)


def _get_programs() -> None:
    from schedlab_clusters import programs

    from .download import download_bar

    with download_bar() as bar:
        programs.ensure(bar)


def _session() -> "Session":
    from .session import Session

    return Session.latest(Home.default())


def _begin(session: "Session") -> None:
    from .views import texts
    from .views.text import Text

    _show(texts.brief(session, session.start()))
    print()
    _show(Text(_NEXT_STEPS + (" Then: `schedlab check`" if session.is_graded else "")))


@app.callback(invoke_without_command=True)
def open_labs(
    context: typer.Context,
    workspace: Annotated[Path | None, typer.Option(help="The folder for your copies of the notebooks.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="JupyterLab's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Hands-on, graded labs for Kubernetes pod scheduling. With no command, opens them in JupyterLab."""
    if context.invoked_subcommand:
        return
    from schedlab_clusters.cluster import every_cluster

    from . import session
    from .jupyter.launch import run_jupyterlab

    _get_programs()
    home = Home.default()
    was_running = any(cluster.is_running() for cluster in every_cluster(home.folder))
    folder = (workspace or home.folder / "workspace").expanduser().absolute()
    print(f"Opening JupyterLab. Your notebooks are in {folder}\nPress Ctrl-C here to end it.", flush=True)
    try:
        status = run_jupyterlab(home, folder, port=port, open_browser=browser)
    finally:
        # A cluster that was started from a terminal is left to that terminal.
        if not was_running:
            session.stop(home)
    raise typer.Exit(status)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the labs and your progress."""
    from .catalog import list_labs
    from .progress import read_progress
    from .views.lab_list import LabList

    labs = LabList(list_labs(), read_progress(Home.default()))
    print(json.dumps(labs.to_json(), indent=2) if as_json else labs)


@app.command()
def start(
    lab: Annotated[str, typer.Argument(help="A lab's name, or its folder.")],
    cluster: ClusterKind = None,
    seed: Annotated[int | None, typer.Option(min=0, help="A variant. 0 is the lab as its notebook tells it.")] = None,
    student: Annotated[str, typer.Option(help="Your id in a course, which chooses your variant.")] = "",
) -> None:
    """Stage a lab, and resume any earlier work on it."""
    from .session import Session

    _begin(Session.of_lab(Home.default(), lab, seed, cluster, student))


@app.command()
def playground(
    nodes: Annotated[int, typer.Option(help="How many workers.")] = 3,
    zones: Annotated[int, typer.Option(help="How many zones they are spread over.")] = 0,
    cluster: ClusterKind = None,
) -> None:
    """Start an ungraded cluster to try things on."""
    from .session import Session

    _begin(Session.of_playground(Home.default(), nodes, zones, cluster))


@app.command()
def env() -> None:
    """Give this shell the lab's kubectl and aws: eval "$(schedlab env)"."""
    from .tools.shell import script_for_eval

    print(script_for_eval(Home.default()))


@app.command()
def shell() -> None:
    """Open a shell with the lab's kubectl, k and aws."""
    from .tools.shell import become_lab_shell

    become_lab_shell(Home.default())


@app.command()
def check(as_json: AsJson = False) -> None:
    """Grade the lab. Exits with 0 if passed, 1 if not yet, 2 if it could not check."""
    from .views.result import CheckResult

    lab = None
    try:
        session = _session()
        lab = session.plan.lab
        result = CheckResult(session.scenario, session.check())
    except SchedlabError as error:
        if as_json:
            outcome = {"lab": lab, "outcome": "could-not-check", "message": str(error), "passed": False}
            print(json.dumps(outcome | {"score": None, "max_score": None, "checks": []}, indent=2))
        raise
    if as_json:
        print(json.dumps(result.to_json(), indent=2))
    else:
        _show(result)
    raise typer.Exit(0 if result.passed else NOT_YET)


@app.command()
def hint() -> None:
    """Show the next hint."""
    from .views import texts

    _show(texts.next_hint(_session()))


@app.command()
def solution() -> None:
    """Show one fix, and the debrief."""
    from .views.text import Text

    _show(Text(_session().solution()))


@app.command()
def explain(
    pod: Annotated[str, typer.Argument(help="A pod's name, or deployment/NAME.")],
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="Without it, all are searched.")] = None,
    files: Annotated[list[str] | None, typer.Option("--from", help="Read a dump; - is standard input.")] = None,
    context: Annotated[str | None, typer.Option(help="Read this context of your own kubeconfig, read-only.")] = None,
    as_json: AsJson = False,
) -> None:
    """Tell why a pod is Pending, or why it landed where it did."""
    from .explain import Explanation
    from .explain.command import run

    def in_lab(target: str, namespace: str | None) -> Explanation:
        from .explaining import explain_in_lab

        return explain_in_lab(_session(), target, namespace)

    run(pod, namespace, files or [], context, as_json, in_lab)


@app.command()
def reset() -> None:
    """Discard your work and stage the lab again."""
    from .views import texts

    session = _session()
    session.reset()
    _show(texts.was_reset(session))


@app.command()
def fail_node(node: str) -> None:
    """Cut a machine off, and let Kubernetes notice."""
    from .views import texts

    _show(texts.fail_node(_session(), node))


@app.command()
def restore_node(node: str) -> None:
    """Bring a failed machine back."""
    from .views import texts

    _show(texts.restore_node(_session(), node))


@app.command()
def act(action: str) -> None:
    """Play one of the lab's own actions, such as letting a job finish."""
    from .views.text import Text

    _show(Text(_session().act(action)))


@app.command()
def status() -> None:
    """Show the running lab, its nodes and its pods. Exits with 2 if none is running."""
    from .panel.picture import take_picture
    from .panel.terminal import as_text

    print(as_text(take_picture(_session())))


@app.command()
def stop() -> None:
    """End the cluster. Your progress and notebooks are kept."""
    from . import session

    print("The cluster is stopped." if session.stop(Home.default()) else "No cluster was running.")


@app.command()
def doctor(cluster: ClusterKind = None) -> None:
    """Check that this machine can run the labs."""
    from .doctor import examine

    findings = list(examine(Home.default(), cluster))
    for is_well, text in findings:
        print(f"{'ok' if is_well else 'PROBLEM':7}  {text}")
    raise typer.Exit(0 if all(is_well for is_well, _ in findings) else 1)


@app.command()
def verify(
    labs: Annotated[list[str] | None, typer.Argument(help="Names or folders. Without any, all labs.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first variant to verify.")] = 0,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="How many variants, counting up from there.")] = 1,
    replay: Annotated[
        bool, typer.Option("--replay", help="Also prove that each journal scores as it did live.")
    ] = False,
    jobs: Jobs = _JOBS,
    cluster: ClusterKind = None,
) -> None:
    """Prove that labs start at 0, pass with each fix and fail with each non-fix. Uses clusters of its own."""
    from .catalog import find_lab, list_labs
    from .verify import verify_labs

    folders, faults = [find_lab(lab) for lab in labs] if labs else [entry.folder for entry in list_labs()], 0
    _get_programs()
    findings = verify_labs(folders, range(seed, seed + seeds), replay=replay, jobs=jobs, cluster=cluster)
    with closing(findings):
        for finding in findings:
            faults += finding.fault is not None
            line = f"FAULT  {finding.subject}: {finding.fault}" if finding.fault else f"ok     {finding.subject}"
            print(line, flush=True)
    print(f"Faults found: {faults}." if faults else "All verified.")
    raise typer.Exit(1 if faults else 0)


@app.command()
def assign(
    labs: Annotated[list[str], typer.Argument(help="Names or folders.")],
    name: Annotated[str, typer.Option(help="The assignment's name.")],
    course: Annotated[Path, typer.Option(help="The nbgrader course's folder. It is made if need be.")] = Path(),
    hints: Annotated[int, typer.Option(min=0, max=3, help="How many of each lab's hints students get.")] = 0,
    ask_id: Annotated[bool, typer.Option("--ask-id", help="Have students type their id, not use their login.")] = False,
) -> None:
    """Add labs to an nbgrader course, as an assignment."""
    from .classroom.course import assign_labs

    print(assign_labs(course, name, labs, hints=hints, ask_id=ask_id))


@app.command()
def submit(output: Annotated[Path | None, typer.Option("--output", "-o", help="The file to write.")] = None) -> None:
    """Write your work on the last lab as one file, to hand in."""
    from .classroom.submitting import write_submission

    print(write_submission(_session(), output))


@app.command()
def grade(
    paths: Annotated[list[Path], typer.Argument(help="Journals, folders, zip files or an nbgrader course.")],
    out: Annotated[Path, typer.Option(help="The folder for the gradebook, feedback and reports.")] = Path("grades"),
    course: Annotated[Path | None, typer.Option(help="The course, if the journals came by another way.")] = None,
    assignment: Annotated[str | None, typer.Option(help="Only this assignment of the course.")] = None,
    labs: Annotated[list[str] | None, typer.Option("--lab", help="A lab's folder, if it is in no course.")] = None,
    roster: Annotated[Path | None, typer.Option(help="A CSV file with an id column, and names.")] = None,
    jobs: Jobs = _JOBS,
    as_json: AsJson = False,
) -> None:
    """Grade journals by replaying them. No student's code is run."""
    from .classroom.batch import grade_batch
    from .classroom.exports import as_table, export

    _get_programs()
    rows = grade_batch(paths, out, course=course, assignment=assignment, labs=labs or [], roster=roster, jobs=jobs)
    export(rows, out)
    print(json.dumps([row.to_json() for row in rows], indent=2) if as_json else f"{as_table(rows)}\nWritten to {out}")


def main() -> None:
    # So that being terminated, or losing the terminal, cleans up as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        app(prog_name="schedlab")
    except (SchedlabError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(COULD_NOT)
