"""The command for drills."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..home import Home
from ..views.text import Text
from .learning import begin
from .shared import AsJson, ClusterKind, DrillLevel, DrillTopic, app, show


@app.command()
def drill(
    topic: DrillTopic = None,
    level: DrillLevel = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed gives the same drill.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write the drill to this folder, and start nothing.")] = None,
    as_json: AsJson = False,
    cluster: ClusterKind = None,
) -> None:
    """Start an incident that nobody has seen. With no options, it is one that you need."""
    from random import SystemRandom

    from ..drills.folder import write_folder
    from ..drills.generator import generate
    from ..drills.origin import Origin
    from ..drills.writing import files_of
    from ..practice.choosing import choose_recipe
    from ..session_factory import drill_session

    home = Home.default()
    recipe = choose_recipe(home, topic, level, seed, SystemRandom(), cluster)
    if out:
        made = generate(recipe)
        write_folder(out.expanduser(), files_of(made))
        faults = made.faults
    else:
        session = drill_session(home, recipe, cluster)
        if as_json:
            session.start()
        else:
            begin(session)
        origin = Origin.of(session.scenario.folder)
        faults = list(origin.faults) if origin else []
    if as_json:
        print(json.dumps({"seed": recipe.seed, "level": recipe.level, "faults": faults}))
    elif out:
        print(f"Wrote {out}, with its answers. This makes it again: {recipe.command}")
    else:
        show(Text(f"To come back to this drill, or to share it: `{recipe.command}`"))
