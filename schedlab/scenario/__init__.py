"""A lab's folder, read and checked: its scenario.yaml, manifests, fixes and non-fixes."""

from .attempts import Attempt
from .loading import Scenario, Step, load_scenario
from .schema import Action, Cheat, Question

__all__ = ["Action", "Attempt", "Cheat", "Question", "Scenario", "Step", "load_scenario"]
