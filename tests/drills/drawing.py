"""Drills with a chosen fault, for tests."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from schedlab.drills.chance import Chance
from schedlab.drills.commands import changes_between
from schedlab.drills.company.drawing import draw_company
from schedlab.drills.faults import FAULTS
from schedlab.drills.generator import draw_injections, proved
from schedlab.drills.layout import layout_of
from schedlab.drills.model import Model, Unprovable
from schedlab.drills.proof import Prover
from schedlab_clusters.layout import Layout
from schedlab_grader import grade


@cache
def company_number(number):
    return draw_company(f"test/{number}", 1)


def drill_at(company, fault, form=None):
    """None if the fault cannot be proved in this company."""
    injections = draw_injections(company, [FAULTS[fault]], Chance(company.key))
    with suppress(Unprovable):
        return proved([replace(each, form=form or each.form) for each in injections]) if injections else None
    return None


@cache
def drill_with(fault, form=None):
    return next(filter(None, (drill_at(company_number(number), fault, form) for number in range(300))))


class Trial:
    """A drill, staged on the model."""

    def __init__(self, drill):
        self._drill, self._prover = drill, Prover(drill.company, drill.healthy)
        self._model = Model(Layout.model_validate(layout_of(drill.company, drill.broken)), drill.broken, packs=False)
        self._baseline = self._model.snapshot()

    def untouched(self):
        return grade(self._prover.goals, self._prover.guards, self._baseline, self._baseline)

    def after(self, setup):
        """The report once the objects are as in this setup, and pods were replaced as the drill's fix does it."""
        model = self._model.clone()
        model.change(changes_between(self._drill.broken.objects, setup.objects))
        for replacement in self._drill.proof.replacements:
            model = replacement.tried_on(model)
        return grade(self._prover.goals, self._prover.guards, self._baseline, model.snapshot())
