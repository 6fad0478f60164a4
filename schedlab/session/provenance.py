"""Tells the steps that were recorded in this home from those that came from elsewhere.

Only the first are replayed without the rules for a stranger's journal, and only the home's copy holds them whole.
"""

import json
import secrets
from collections import defaultdict, deque

from schedlab_clusters.journal.private_keys import without_private_keys
from schedlab_clusters.journal.safety import has_rules
from schedlab_clusters.journal.sharing import shared_step
from schedlab_clusters.journal.steps import Step, Write

from ..home import Home, read_record, write_record
from ..runner.journal import Journal

_IDENTITY_FORMAT = 1
_FIRST_WITH_AN_IDENTITY = 3


def identity_of(home: Home) -> str:
    """A random word, which only the home's own journals have. Call it while holding the home's lock."""
    if not (identity := _stored_identity(home)):
        identity = secrets.token_hex(16)
        write_record(home.identity, _IDENTITY_FORMAT, {"home": identity})
    return identity


def _stored_identity(home: Home) -> str:
    return str((read_record(home.identity, _IDENTITY_FORMAT) or {}).get("home", ""))


def as_found_in_home(journal: Journal, home: Home) -> Journal:
    if journal.format < _FIRST_WITH_AN_IDENTITY:
        # Such a journal may have been brought in, and holds no Secret's values.
        steps = [_imported(step) if _is_judged(step) else step for step in journal.steps]
        return journal.model_copy(update={"steps": steps})
    if journal.home and journal.home == _stored_identity(home):
        return journal
    return as_found_elsewhere(journal, None)


def as_found_elsewhere(journal: Journal, own: Journal | None) -> Journal:
    """What is a copy of a part of the home's own journal is taken from there, with all that the copy leaves out."""
    originals: dict[str, deque[Step]] = defaultdict(deque)
    for step in own.steps if own else []:
        originals[likeness(step)].append(step)
    steps = [same.popleft() if (same := originals[likeness(step)]) else _imported(step) for step in journal.steps]
    left = [step for same in originals.values() for step in same]
    if not any(map(shared_step, left)):
        # It is a copy of the whole, so the files on disks, which no copy has, are still the right ones.
        steps += left
    texts = own.files if own else {}
    whole = {name: text for name, text in texts.items() if without_private_keys(text) == journal.files.get(name)}
    return journal.model_copy(update={"steps": steps, "files": journal.files | whole})


def likeness(step: Step) -> str:
    """It is the same in every copy of a journal."""
    return json.dumps((shared_step(step) or step).to_json(), sort_keys=True)


def _is_judged(step: Step) -> bool:
    return isinstance(step, Write) and has_rules(step.resource, step.subresource)


def _imported(step: Step) -> Step:
    return step.model_copy(update={"imported": True})
