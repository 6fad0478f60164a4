"""The files that the release wrote, and how today's output is compared with them."""

import json
import shutil
from pathlib import Path

from schedlab.scenario.catalog import find_lab

STORED = Path(__file__).resolve().parent / "format-1"
# Text for people. It may be reworded, so only its type is compared.
PROSE = {"message", "title", "look_at", "notes", "output", "missed", "topic", "topics"}


def read(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def restore(name, target, board=""):
    """Copies a stored folder, with this machine's places for the markers."""
    shutil.copytree(STORED / name, target, dirs_exist_ok=True)
    places = {"@LABS@": find_lab("selector-mismatch").parent, "@BOARD@": board}
    for file in target.rglob("*.json"):
        data = file.read_bytes()
        for marker, place in places.items():
            data = data.replace(marker.encode(), json.dumps(str(place))[1:-1].encode())
        file.write_bytes(data)
    return target


def assert_holds(now, released, where="it"):
    """Every released value is still there. An object may have gained fields."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert key in now, f"{where} has lost {key}"
            if key in PROSE:
                assert type(now[key]) is type(value), f"{where}.{key} has another type"
            else:
                assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(released, list):
        assert len(now) == len(released), f"{where} has {len(now)} items, and had {len(released)}"
        for index, value in enumerate(released):
            assert_holds(now[index], value, f"{where}[{value.get('id', index) if isinstance(value, dict) else index}]")
    else:
        assert now == released, f"{where} is {now!r}, and was {released!r}"
