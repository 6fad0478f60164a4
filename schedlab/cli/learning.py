"""The commands for doing a lab."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from schedlab_clusters.errors import SchedlabError

from ..home import Home, message_for
from ..views import texts
from ..views.text import Text
from .shared import NOT_YET, AsJson, ClusterKind, app, get_programs, lab_names, latest_session, show, versions

if TYPE_CHECKING:
    from ..jupyter.launch import ServerOptions
    from ..session.session import Session

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="JupyterLab's port.")]
Browser = Annotated[bool, typer.Option(help="Open a browser.")]
_NEXT_STEPS = 'Work on it in `schedlab shell`, or here after `eval "$(schedlab env)"`.'


def begin(session: "Session") -> None:
    show(texts.brief(session, session.start()))
    print()
    show(Text(_NEXT_STEPS + (" Then: `schedlab check`" if session.is_graded else "")))


@app.callback(invoke_without_command=True)
def open_labs(
    context: typer.Context,
    workspace: Annotated[Path | None, typer.Option(help="The folder for your copies of the notebooks.")] = None,
    port: Port = None,
    browser: Browser = True,
    version: Annotated[bool, typer.Option("--version", help="Print the versions of schedlab and Kubernetes.")] = False,
) -> None:
    """Hands-on, graded labs for Kubernetes pod scheduling. With no command, opens them in JupyterLab."""
    if version:
        print(versions())
        raise typer.Exit
    if context.invoked_subcommand:
        return
    from ..jupyter.launch import for_self_study

    folder = (workspace or Home.default().folder / "workspace").expanduser().absolute()
    serve_jupyterlab(for_self_study(folder), port, browser)


def serve_jupyterlab(options: "ServerOptions", port: int | None, browser: bool) -> None:
    from ..jupyter.launch import run_jupyterlab
    from ..session import stopping

    get_programs()
    home = Home.default()
    was_running = stopping.has_cluster(home)
    print(f"Opening JupyterLab. {options.notice}\nPress Ctrl-C here to stop it.", flush=True)
    try:
        status = run_jupyterlab(home, options, port=port, open_browser=browser)
    finally:
        # A cluster that was started from a terminal is left to that terminal.
        if not was_running:
            stopping.stop(home)
        _report_to_the_board(home)
    raise typer.Exit(status)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the labs and your progress."""
    from ..practice.mastery import lab_list

    labs = lab_list(Home.default())
    print(json.dumps(labs.to_json(), indent=2) if as_json else labs)


@app.command()
def start(
    lab: Annotated[str, typer.Argument(help="A lab's name, or its folder.", autocompletion=lab_names)],
    cluster: ClusterKind = None,
    seed: Annotated[int | None, typer.Option(min=0, help="A variant. 0 is the lab as its notebook shows it.")] = None,
    student: Annotated[str, typer.Option(help="Your id in a course, which chooses your variant.")] = "",
) -> None:
    """Stage a lab, and resume any earlier work on it."""
    from ..session_factory import lab_session

    begin(lab_session(Home.default(), lab, seed, cluster, student))


@app.command()
def playground(
    nodes: Annotated[int, typer.Option(help="How many workers.")] = 3,
    zones: Annotated[int, typer.Option(help="How many zones they are spread over.")] = 0,
    cluster: ClusterKind = None,
    files: Annotated[list[str] | None, typer.Option("--from", help="Build a twin of the cluster in this dump.")] = None,
    context: Annotated[
        str | None, typer.Option(help="Build a twin of this context's cluster. It is only read.")
    ] = None,
    namespaces: Annotated[
        list[str] | None, typer.Option("--namespace", "-n", help="Cut the twin down to what bears on this namespace.")
    ] = None,
) -> None:
    """Start an ungraded cluster to try things on: an empty one, or a twin of your own."""
    from ..session_factory import playground_session, twin_session

    if files or context is not None:
        if (nodes, zones) != (3, 0):
            raise SchedlabError("A twin has its cluster's nodes. Leave out --nodes and --zones.")
        begin(twin_session(Home.default(), files or [], context, namespaces or [], cluster))
    elif namespaces:
        raise SchedlabError("--namespace goes with --from or --context.")
    else:
        begin(playground_session(Home.default(), nodes, zones, cluster))


@app.command()
def env() -> None:
    """Give this shell the lab's kubectl and aws: eval "$(schedlab env)"."""
    from ..lab_shell.interactive import script_for_eval

    print(script_for_eval(Home.default()))


@app.command()
def shell() -> None:
    """Open a shell with the lab's kubectl, k and aws."""
    from ..lab_shell.interactive import become_lab_shell

    become_lab_shell(Home.default())


@app.command()
def check(as_json: AsJson = False) -> None:
    """Grade the lab. Exits with 0 if passed, 1 if not yet, 2 if it could not check."""
    from ..views.result import CheckResult

    lab = None
    try:
        session = latest_session().use()
        lab = session.spec.shown_name
        result = CheckResult(session.scenario, session.check())
    except Exception as error:
        if as_json:
            outcome = {"lab": lab, "outcome": "could-not-check", "message": message_for(error), "passed": False}
            print(json.dumps(outcome | {"score": None, "max_score": None, "checks": []}, indent=2))
        raise
    if as_json:
        print(json.dumps(result.to_json(), indent=2))
    else:
        show(result)
    raise typer.Exit(0 if result.passed else NOT_YET)


@app.command()
def hint() -> None:
    """Show the next hint."""
    session = latest_session().use()
    if not (shown := session.next_hints()):
        raise SchedlabError(str(texts.hints(shown, session)))
    show(texts.hints(shown, session))


@app.command()
def solution() -> None:
    """Show one fix, and the debrief."""
    show(Text(latest_session().solution()))


@app.command()
def explain(
    pod: Annotated[str, typer.Argument(help="A pod's name, or deployment/NAME.")],
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="Default: all namespaces.")] = None,
    files: Annotated[
        list[str] | None, typer.Option("--from", help="Read a dump or its folder; - is standard input.")
    ] = None,
    context: Annotated[str | None, typer.Option(help="Read this context of your own kubeconfig, read-only.")] = None,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(help="Also write the explanation to this file, as a page.")] = None,
) -> None:
    """Explain why a pod is Pending, or why it was placed on its node."""
    from .explain import run

    run(pod, namespace, files or [], context, as_json, html)


@app.command()
def reset(
    undo: Annotated[bool, typer.Option("--undo", help="Bring back what the last reset discarded.")] = False,
) -> None:
    """Discard your work and stage the lab again."""
    show(Text(latest_session().reset(undo=undo)))


@app.command()
def fail_node(node: str) -> None:
    """Simulate a node failure, and wait until the node is NotReady."""
    latest_session().use().fail_node(node)
    show(texts.node_failed(node))


@app.command()
def restore_node(node: str) -> None:
    """Restore a failed node."""
    latest_session().use().restore_node(node)
    show(texts.node_restored(node))


@app.command()
def act(action: str) -> None:
    """Run one of the lab's own actions, such as letting a job finish. Exits with 1 if it is not possible yet."""
    result = latest_session().use().act(action)
    show(Text(result.text))
    raise typer.Exit(0 if result.is_done else NOT_YET)


@app.command()
def status() -> None:
    """Show the running lab, its nodes and its pods. Exits with 2 if none is running."""
    from ..panel.grade import picture_for_learner
    from ..views.status import as_text

    print(as_text(picture_for_learner(latest_session().use())))


@app.command()
def stop(force: Annotated[bool, typer.Option("--force", help="Even if your work cannot be saved.")] = False) -> None:
    """Stop the cluster. Your progress and notebooks are kept."""
    from ..session import stopping

    print("The cluster is stopped." if stopping.stop(Home.default(), force=force) else "No cluster was running.")
    _report_to_the_board(Home.default())


def _report_to_the_board(home: Home) -> None:
    from ..workshop.reporting import report_before_quitting

    if warning := report_before_quitting(home):
        print(warning)


@app.command()
def doctor(
    cluster: ClusterKind = None,
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Also prove some labs, the reset and the model. It takes a minute.")
    ] = False,
) -> None:
    """Check that this machine can run the labs."""
    from .doctor import examine

    is_all_well = True
    for is_well, text in examine(Home.default(), cluster, self_test=self_test):
        print(f"{'ok' if is_well else 'PROBLEM':7}  {text}", flush=True)
        is_all_well &= is_well
    raise typer.Exit(0 if is_all_well else 1)


@app.command(hidden=True)
def get_aws() -> None:
    """Download the AWS CLI. The lab's aws calls this."""
    from ..lab_shell import aws_cli

    aws_cli.ensure()


@app.command(hidden=True)
def wake() -> None:
    """Restart a cluster that was stopped for being idle. The lab's kubectl and aws call this."""
    latest_session().use()


@app.command(hidden=True)
def remote(program: str, words: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """The lab's ssh, scp and sftp call this."""
    from .ssh import run

    raise typer.Exit(run(program, words or []))
