"""The recorded puzzles in cases/, and what the real scheduler made of each."""

import json
from pathlib import Path

import yaml

FOLDER = Path(__file__).parent / "cases"
VERDICTS = json.loads((FOLDER / "verdicts.json").read_bytes())


def objects_of(name):
    return yaml.load((FOLDER / name).read_bytes(), yaml.CSafeLoader)["items"]


def first_sentence(message):
    sentence, stop, _ = message.partition(". ")
    return sentence + stop.strip()
