"""The detector of illegible text finds each kind of fault, and lets good layouts be."""

import pytest

from .legibility import illegible_text

pytestmark = pytest.mark.browser
WORDS = "Three replicas and none of them running"
CUT = "width: 60px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis"
CASES = {
    "a letter or two a line": (f'<p style="width: 14px; overflow-wrap: anywhere">{WORDS}</p>', "squeezed"),
    "one broken word": ('<p style="width: 50px; overflow-wrap: anywhere">scheduler</p>', "squeezed"),
    "a word a line": (f'<p style="width: min-content">{WORDS}</p>', "squeezed"),
    "text over its neighbour": (f'<p style="width: 60px; white-space: nowrap">{WORDS}</p>', "overflows"),
    "a box that is wider than the page": (f'<p style="width: 3000px; text-align: right">{WORDS}</p>', "overflows"),
    "prose that scrolls sideways": (f'<p style="width: 60px; white-space: pre; overflow: auto">{WORDS}', "overflows"),
    "an ellipsis": (f'<p style="{CUT}">{WORDS}</p>', "overflows"),
    "an ellipsis with a tooltip": (f'<p style="{CUT}" title="{WORDS}">{WORDS}</p>', None),
    "columns that scroll sideways": ('<pre style="width: 60px; overflow: auto">NAME   READY   AGE</pre>', None),
    "a sentence in a command's output": (f'<pre style="width: 60px; overflow: auto">{WORDS}</pre>', "overflows"),
    "a long name that breaks in a wide column": (f'<p style="width: 200px; overflow-wrap: anywhere">{"x" * 99}', None),
    "wrapped prose": (f'<p style="width: 200px">{WORDS * 9}</p>', None),
    "hidden text": (f'<details><summary>More</summary><p style="width: 1px">{WORDS}</p></details>', None),
}


def test_the_detector_tells_faults_from_good_layouts(page):
    for case, (html, fault) in CASES.items():
        page.set_content(html)
        found = illegible_text(page.locator("body"))
        assert [fault in each for each in found] == [True] if fault else not found, (case, found)
