"""Replays steps as a grader would, and leaves the session on the replayed cluster for a test to look at."""


def replay(session, steps):
    session.take_over()
    with session.running() as run:
        return run.replay(steps)
