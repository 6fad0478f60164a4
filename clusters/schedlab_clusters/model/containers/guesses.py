"""What the simulator could only assume about a container."""

from typing import NamedTuple

GUESS = "Simulated"  # the reason of an event that says what was only assumed


class Guess(NamedTuple):
    text: str
    cause: str  # the word in the pod, or in its configuration, that made the guess necessary
    is_said: bool = True  # an image under .test is a lab's own invention, and the lab's text says what it stands for
