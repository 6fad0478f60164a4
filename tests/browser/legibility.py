"""Finds text that overflows its box, is cut off, or is squeezed into a few letters a line. It works on any page."""

from pathlib import Path

LAPTOP_WINDOWS = ({"width": 1280, "height": 800}, {"width": 1024, "height": 768})
_DETECTOR = Path(__file__).with_suffix(".js").read_text()


def illegible_text(locator):
    """One line for each piece of text in the element that cannot be read well."""
    found = locator.evaluate(_DETECTOR)
    assert found["measured"], f"{locator} shows no text"
    return found["faults"]


def assert_legible(*locators):
    faults = [fault for locator in locators for fault in illegible_text(locator)]
    assert not faults, "\n".join([f"In a window of {locators[0].page.viewport_size}:", *faults])


def laptop_windows(page):
    """Gives the window each size in turn, and yields its width once the page has been laid out again."""
    for size in LAPTOP_WINDOWS:
        page.set_viewport_size(size)
        page.evaluate(
            "async () => { for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame) }"
        )
        yield size["width"]
