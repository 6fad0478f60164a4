"""Replays steps as a grader would, and leaves the session on the replayed cluster for a test to look at."""

from schedlab.session.state import SessionState


def replay(session, steps, staging=()):
    with session.running() as run:
        run.stage(list(staging))
        skipped = run.replay(steps)
    SessionState(session.spec).save_as_staged(session.home)
    return skipped
