"""All that a confused learner may do. Each module gives its moves, and how likely each is beside the others."""

from . import console, extensions, finalizers, machines, objects, owners, rights, secrets, workloads

_SUBJECTS = (console, extensions, finalizers, machines, objects, owners, rights, secrets, workloads)
MOVES = {move: weight for subject in _SUBJECTS for move, weight in subject.MOVES.items()}
