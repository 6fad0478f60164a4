"""Errors whose message is the whole story, so that nobody needs a traceback."""


class SchedlabError(Exception):
    """Something the user can mend. The message says what and how."""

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
