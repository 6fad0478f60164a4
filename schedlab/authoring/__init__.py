"""For a lab's author: a first lab to change, and the proof that a lab grades correctly."""
