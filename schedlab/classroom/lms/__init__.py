"""The systems that a course's files come from and go back to. Each one's quirks are in its own module."""

from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .github import GitHubClassroom
from .gradescope import Gradescope
from .moodle import Moodle
from .system import System

# Canvas's file names are the least particular, so it comes last.
SYSTEMS: tuple[System, ...] = (Brightspace(), Blackboard(), GitHubClassroom(), Moodle(), Gradescope(), Canvas())
