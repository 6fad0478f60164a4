"""A prediction question, with feedback on each choice."""

from string import ascii_lowercase

from schedlab_clusters.errors import SchedlabError

from ..scenario.files import suggestion
from ..scenario.loading import Scenario


class Prediction:
    def __init__(self, _scenario: Scenario, _name: str, _answer: str) -> None:
        if _name not in _scenario.questions:
            raise SchedlabError(f"{_scenario.name} has no question {_name!r}. {suggestion(_name, _scenario.questions)}")
        question = _scenario.questions[_name]
        self._name, self._ask, self._answer = _name, question.ask, str(_answer).strip().lower()
        self._choices = dict(zip(ascii_lowercase, question.choices, strict=False))
        if self._answer and self._answer not in self._choices:
            raise SchedlabError(f"Answer with one of these letters: {', '.join(self._choices)}.")

    def __repr__(self) -> str:
        if choice := self._choices.get(self._answer):
            return f"{'Right.' if choice.right else 'Wrong.'} {choice.because}"
        lines = [f"  {letter}) {choice.say}" for letter, choice in self._choices.items()]
        return "\n".join([self._ask, *lines, f'Answer with: lab.ask("{self._name}", LETTER)'])

    def _repr_html_(self) -> str:
        from .html import render

        return render("prediction.html", ask=self._ask, choices=self._choices, answer=self._answer)
