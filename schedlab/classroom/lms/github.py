"""GitHub Classroom: its roster and its list of grades. A clone is called ASSIGNMENT-USERNAME. It imports no grades."""

from .sheet import Sheet
from .system import System


class GitHubClassroom(System):
    name = "GitHub Classroom"
    id_columns = ("identifier", "rosteridentifier", "githubusername")

    def wrote(self, sheet: Sheet) -> bool:
        return "githubusername" in sheet.keys and not {"identifier", "rosteridentifier"}.isdisjoint(sheet.keys)
