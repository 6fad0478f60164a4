"""The files that each release wrote, and how today's output is compared with them."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from schedlab.scenario.catalog import find_lab

# Text for people. It may be reworded, so only its type is compared.
PROSE = {"message", "title", "look_at", "notes", "output", "missed", "topic", "topics"}


@dataclass(frozen=True)
class Release:
    name: str
    digest: str

    def __truediv__(self, path):
        return Path(__file__).resolve().parent / self.name / path

    def read(self, name):
        return json.loads((self / name).read_text(encoding="utf-8"))

    def restore(self, name, target, board=""):
        """Copies a stored folder, with this machine's places for the markers."""
        shutil.copytree(self / name, target, dirs_exist_ok=True)
        places = {
            "@LABS@": find_lab("selector-mismatch").parent,
            "@STORED@": self / "",
            "@HOME@": target.resolve(),
            "@BOARD@": board,
            "@DRILL-KEY@": _key_of_drill(target.resolve() / "drills/drill-1-8"),
        }
        for file in target.rglob("*.json"):
            data = file.read_bytes()
            for marker, place in places.items():
                data = data.replace(marker.encode(), json.dumps(str(place))[1:-1].encode())
            file.write_bytes(data)
        return target


def _key_of_drill(folder):
    """As the second release works it out."""
    return hashlib.sha256(json.dumps([folder.name, "", str(folder), 0, "", "", 0, 0, ""]).encode()).hexdigest()[:12]


FIRST = Release("format-1", "26bffafed906bc3bd609e135a1a411b999c105e701acbc627f3af0dca4547f0b")
SECOND = Release("format-2", "0741391d5b41625cadcd583c4043bec41a01d048248897d441e8f15edb82d821")
RELEASES = (FIRST, SECOND)
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def each_stored(file, part):
    """Parametrizes a test by `name` and `released`: each entry of this part of each release's file."""
    entries = [
        pytest.param(name, released, id=f"{release.name}-{name or 'schedlab'}")
        for release in RELEASES
        for name, released in release.read(file).get(part, {}).items()
    ]
    return pytest.mark.parametrize(("name", "released"), entries)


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
