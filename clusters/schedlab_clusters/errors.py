"""Errors whose message is complete, so that nobody needs a traceback."""


class SchedlabError(Exception):
    """A problem that the user can fix. The message says what is wrong and how to fix it."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return str(self).splitlines()


class ClusterUnavailable(SchedlabError):
    """The cluster is not running or does not answer, which says nothing about the learner's work."""


class ApiError(SchedlabError):
    """The API server answered, and refused."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
