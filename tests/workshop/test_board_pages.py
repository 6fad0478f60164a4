"""The instructor's and the learners' pages, in Chromium. SCHEDLAB_SCREENSHOTS=DIR keeps pictures."""

import os
import shutil

import pytest

from schedlab.workshop.board.stored_statuses import converted_status

from ..browser.legibility import assert_legible
from ..conftest import NO_BACKGROUND_TRAFFIC
from ..released.stored import FIRST
from ..running import FIX, in_lab_shell, picture, schedlab
from . import rooms
from .boards import status

pytestmark = pytest.mark.browser
MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture
def expect(page):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def window(page):
    """A laptop's window, whose tabs share their cookies."""
    return page.context.browser.new_context(viewport={"width": 1280, "height": 720})


def opened(window, url):
    tab = window.new_page()
    tab.set_default_timeout(60_000)
    tab.goto(url)
    return tab


def in_each_look(tab, name):
    """Yields in both themes and at two widths, none of which may scroll sideways."""
    for theme, width in (("dark", 1024), ("light", 1024), ("dark", 1280), ("light", 1280)):
        tab.emulate_media(color_scheme=theme)
        tab.set_viewport_size({"width": width, "height": 720})
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        paper = tab.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        assert (paper == "rgb(255, 255, 255)") == (theme == "light")
        picture(tab, f"{name}-{theme}-{width}")
        assert_legible(tab.locator("body"))
        yield


def look_at(tab, name):
    list(in_each_look(tab, name))


def test_a_full_room_shows_who_needs_help_without_scrolling(board, window, expect):
    rooms.fill(board)
    tab = opened(window, board.view)
    assert tab.url == f"{board.url}/room/"
    helped = tab.locator("#needing-help .learner")
    stuck = [f"example-{number:02}" for number in range(56, 0, -7)]
    expect(helped.locator("th")).to_have_text([*rooms.CALLING, *stuck])
    expect(tab.locator(".learner")).to_have_count(rooms.LEARNERS)
    for _ in in_each_look(tab, "board"):
        for cell in (helped.first.get_by_role("button"), helped.last.locator(".missing"), helped.last.locator(".lab")):
            expect(cell).to_be_in_viewport(ratio=0.99)
    expect(tab.locator("#learner-40")).to_contain_text("passed before")
    expect(tab.locator("#learner-40 .count").last).to_have_text("80")

    own_lab = tab.get_by_text("our-own-lab-0")
    expect(own_lab).to_be_hidden()
    tab.get_by_text("Labs that nobody is running").click()
    expect(tab.locator("main li")).to_have_count(rooms.LABS + 1)  # The drills are one entry.
    look_at(tab, "board-unfolded")

    # A redraw closes no list, and keeps what is selected.
    tab.locator("#join-link").select_text()
    board.post(board.join(MARKUP)[1], json=status(missed=[MARKUP], hand="up"))
    expect(helped.nth(3)).to_contain_text(MARKUP)
    expect(own_lab).to_be_visible()
    assert tab.evaluate("String(getSelection())") == board.link and tab.locator("img").count() == 0
    helped.first.get_by_role("button", name="Lower").click()
    expect(helped.first).to_contain_text(rooms.CALLING[1])

    board.change(1, "remove")
    tab.get_by_role("link", name="Hide names").click()
    expect(tab.locator(".learner", has_text="Learner ")).to_have_count(rooms.LEARNERS)
    assert "example-" not in tab.content()
    tab.get_by_role("link", name="Learner 40").click()
    tab.get_by_text("Drills: 80 of 80 passed").click()
    assert "example-" not in tab.content()


def test_long_and_similar_names_are_shown_whole_on_every_page(board, window, expect):
    long = "Alexandria Maria Example-Montgomery de la Cruz y Fernández "
    names = [f"{long}1", f"{long}2", "W" * 60, "example.learner.2027.a@students.example.test", "例" * 60, "Jo"]
    stored = converted_status((FIRST / "board/status.json").read_text(encoding="utf-8")).model_dump(mode="json")
    for number, name in enumerate(names):
        told = status(seconds=400, hand="up" * (number % 2), picture=stored["picture"])
        told["work"]["lab"] = f"drill-3-taints-affinity-storage-network-12345{number}"
        board.post(board.join(name)[1], json=told)
    board.change(3, "remove")
    tab = opened(window, board.view)
    tab.get_by_text("Removed learners").click()
    for name in names:
        expect(tab.get_by_role("link", name=name, exact=True)).to_be_visible()
    look_at(tab, "long-names")
    for number in (1, 3, 5):
        tab.goto(f"{board.url}/room/learner/{number}")
        tab.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true })")
        look_at(tab, f"long-name-{number}")


# The click comes from the page itself, so that a busy computer cannot make it a late one.
CLICK_ONCE_REPLACED = """control => {
    const {x, y, width, height} = control.getBoundingClientRect();
    const purpose = (element) => element.href ?? element.form?.action;
    const aimedAt = purpose(control);
    window.clicked = new Promise((resolve) => new MutationObserver((changes, observer) => {
        const there = document.elementFromPoint(x + width / 2, y + height / 2);
        if (purpose(there) === aimedAt) return;
        observer.disconnect();
        there.click();
        resolve(purpose(there));
    }).observe(document.querySelector("main"), {subtree: true, childList: true, attributes: true}));
}"""


def test_a_second_click_or_a_redraw_never_hits_another_learner(board, window, expect):
    secrets = [board.join(f"example-{number}")[1] for number in range(1, 9)]
    for secret in secrets[:6]:
        board.post(secret, json=status(hand="up"))
    for number in (7, 8):
        board.change(number, "remove")
    tab, posted = opened(window, board.view), []
    tab.on("request", lambda request: request.method == "POST" and posted.append(request.url.partition("learner/")[2]))
    lower = tab.get_by_role("button", name="Lower").first

    def hit_in_place_of(control, change):
        expect(control).to_be_enabled()
        control.evaluate(CLICK_ONCE_REPLACED)
        change()
        return tab.evaluate("clicked").partition("learner/")[2]

    assert hit_in_place_of(lower, lower.click) == "2/lower-hand"
    assert hit_in_place_of(lower, lambda: board.post(secrets[1], json=status())) == "3/lower-hand"
    expect(tab.locator("#failed")).to_contain_text("the click did nothing")
    assert hit_in_place_of(tab.get_by_role("link", name="example-3"), lambda: board.change(3, "lower-hand")) == "4"

    # However slow a double click is, the system counts its clicks.
    lower.click()
    expect(tab.locator(".calling")).to_have_count(2)
    expect(lower).to_be_enabled()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)

    tab.get_by_text("Removed learners").dblclick()
    restore = tab.get_by_role("button", name="Restore").first
    assert hit_in_place_of(restore, restore.click) == "8/restore"

    tab.get_by_role("link", name="Hide names").click()
    expect(tab.get_by_role("link", name="Show names")).to_be_enabled()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    tab.get_by_role("link", name="Learner 5").click()
    tab.get_by_text("Remove from the board").click()
    tab.get_by_role("button", name="Yes, remove").dblclick(delay=200)
    expect(tab.get_by_role("button", name="Restore")).to_be_enabled()
    assert posted == ["1/lower-hand", "4/lower-hand", "7/restore", "5/remove?hide-names"]


def test_two_tabs_through_a_removal_a_restart_and_a_new_room(board, window, expect):
    _, secret = board.join("Example learner")
    stored = (FIRST / "board/status.json").read_text(encoding="utf-8")
    board.post(secret, body=converted_status(stored).model_dump_json())
    room = opened(window, board.view)
    map_ = opened(window, f"{board.url}/room/learner/1")
    map_.get_by_role("button", name="Lower").click()
    for tab in (map_, room):
        expect(tab.get_by_text("Hand up", exact=False).filter(has_not_text="with a")).to_have_count(0)
    expect(map_.locator(".sl-panel")).to_be_visible()

    map_.get_by_text("Remove from the board").click()
    assert board.sheet()
    map_.get_by_role("button", name="Yes, remove").click()
    expect(room.locator(".learner")).to_have_count(0)
    for _ in range(2):
        expect(map_.get_by_text("has been removed")).to_be_visible()
        expect(map_.locator("#lost")).to_be_hidden()
        map_.reload()
    room.get_by_text("Removed learners: 1").click()

    board.kill()
    expect(room.locator("#lost")).to_be_visible()
    room.get_by_role("button", name="Restore").click()
    expect(room.locator("#failed")).to_contain_text("did not confirm")
    picture(room, "board-lost")
    board.start()
    expect(room.locator("#lost")).to_be_hidden()
    room.get_by_role("button", name="Restore").click()
    expect(room.locator("#failed")).to_be_hidden()
    expect(map_.get_by_text("Labs: 2 of 3 passed")).to_be_visible()

    map_.get_by_text("Move to another computer").click()
    map_.get_by_role("button", name="Allow a move").click()
    expect(map_.get_by_text("Allowed for")).to_be_visible()
    assert board.join("Example learner")[0].status == 204
    expect(map_.get_by_role("button", name="Allow a move")).to_be_visible()
    expect(map_.get_by_text("Labs: 2 of 3 passed")).to_be_visible()

    board.start_a_new_room()
    for tab in (room, map_):
        expect(tab.locator("#other-room")).to_be_visible()
        expect(tab.locator("#lost")).to_be_hidden()
    look_at(room, "board-other-room")
    map_.reload()
    expect(map_.get_by_text("A new room has a new link")).to_be_visible()
    look_at(map_, "board-locked")
    map_.goto(board.view)
    expect(room.get_by_text("Nobody is on the board")).to_be_visible()
    expect(room.locator("#other-room")).to_be_hidden()


def test_from_the_bare_address_to_a_learners_live_map(own_home, board, page, window, expect):
    # Under a name, plain HTTP is not a secure context, as in a room. On 127.0.0.1 it would be.
    chromium = page.context.browser.browser_type
    naming = ["--host-resolver-rules=MAP board.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    laptop = chromium.launch(executable_path=shutil.which("chromium"), args=[*naming, *NO_BACKGROUND_TRAFFIC])
    tab, code = opened(laptop, board.url.replace("127.0.0.1", "board.test")), board.link.rpartition("/")[2]
    assert code not in tab.content() and not tab.evaluate("isSecureContext")
    for typed in ("mistyped", f" {code.upper()} "):
        expect(tab.get_by_text("does not know this code")).to_have_count(int(typed != "mistyped"))
        look_at(tab, "welcome")
        tab.get_by_label("Code").fill(typed)
        tab.get_by_role("button", name="Continue").click()

    name, copied = "Zoë O'Example $HOME", []
    for place in ("#in-checkout", "#in-jupyterlab"):
        tab.get_by_label("Your name").fill(name)
        tab.locator(place).get_by_role("button", name="Copy").click()
        expect(tab.locator(place)).to_contain_text("Copied")
        look_at(tab, "join")
        tab.evaluate("document.body.append(document.createElement('textarea'))")
        tab.locator("textarea").press("ControlOrMeta+V")
        copied.append(tab.locator("textarea").input_value().replace("board.test", "127.0.0.1"))
        tab.reload()
    laptop.close()
    assert copied[0] == copied[1].replace("schedlab", "python3 run.py", 1)

    schedlab("start", "selector-mismatch")
    in_lab_shell(f"{copied[1]}\nschedlab hand", env=os.environ | {"PATH": os.defpath})
    room = opened(window, board.view)
    expect(room.locator(".calling")).to_contain_text("All 3 replicas of payments-api are ready")
    room.get_by_role("link", name=name).click()
    expect(room.locator(".sl-lane .sl-pod")).to_have_count(3)
    look_at(room, "board-map")
    in_lab_shell(FIX)
    expect(room.locator("[data-node] .sl-pod-ready")).to_have_count(3)
    expect(room.get_by_text("Labs: 1 of 1 passed")).to_be_visible()
    schedlab("stop")
    expect(room.get_by_text("No lab is running")).to_be_visible()
