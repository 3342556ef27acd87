"""What a student does in the app and on the quiz page."""

import json
import time

from support import QUICK_TYPE

TYPES = [QUICK_TYPE, "svm.order-c", "svm.solve-by-hand", "gmm.covariance-type"]
SEED = 5551234567
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
NUMBER_FIELD = "form input[type=text]"


def press(page, name):
    """By key, since a script clicks faster than a hand, and the page would take two clicks for a double tap."""
    control = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first
    page.wait_for_selector("main:not([inert])")
    control.press("Enter")


def double_tap(page, x, y):
    """At a finger's own times. Playwright's double click waits for the page, which may take longer than a finger."""
    session = page.context.new_cdp_session(page)
    start = time.time()
    for step, kind in enumerate(["mousePressed", "mouseReleased"] * 2):
        event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": step // 2 + 1}
        session.send("Input.dispatchMouseEvent", event | {"timestamp": start + 0.04 * step})


def visit(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).press("Enter")
    page.wait_for_selector(f"nav [aria-current]:text('{name}')")
    page.wait_for_selector("main:not([inert])")


def marking_data(part):
    return json.loads(part.get_attribute("data-answer"))


def wrong_number(data):
    """A named slip, unless that could follow from the slip in an earlier part, and so earn points."""
    return data["value"] + 77 if "follows" in data else data["slips"][0]


def answer(form, right=True):
    """Fills in every part, rightly or not, and returns their kinds."""
    kinds = []
    for part in form.locator("fieldset").all():
        data = marking_data(part)
        kinds.append(data["kind"])
        if data["kind"] == "numeric":
            part.locator("input").fill(str(data["value"] if right else wrong_number(data)).replace(".", ","))
        elif data["kind"] == "table":
            for box, cell in zip(part.locator("input").all(), data["cells"], strict=True):
                box.fill(str(cell["value"] if right else cell["value"] + 77))
        elif data["kind"] in ("single", "multiple"):
            for letter in data["key"] if right else min(set(data["letters"]) - set(data["key"])):
                part.locator(f"[value={letter}]").press("Space")
        else:
            key = data["key"] if right else data["key"][1:] + data["key"][0]
            for menu, letter in zip(part.locator("select").all(), key, strict=True):
                menu.select_option(letter)
    return kinds


def play(page, right=True):
    page.wait_for_selector("main:not([inert]) form:not(.marked)")
    kinds = answer(page.locator("form"), right)
    press(page, "Check")
    page.wait_for_selector("form[data-saved=true]")
    return kinds


def next_question(page):
    press(page, "Next question")
    page.wait_for_selector("form:not(.marked)")


def start_mock(page):
    press(page, "5 questions")
    page.wait_for_selector("[role=timer]")


def stored(page, kind):
    return page.evaluate("async kind => { await store.refresh(); return store.all(kind) }", kind)


def entered(page):
    """Each question's responses, as the page shows them."""
    return page.evaluate("[...document.forms].map(responsesOf)")


def exported(page):
    visit(page, "Home")
    with page.expect_download() as download:
        press(page, "Export")
    return json.loads(download.value.path().read_bytes())


def upload(page, content):
    if not isinstance(content, bytes):
        content = json.dumps(content).encode()
    page.set_input_files("[type=file]", {"name": "progress.json", "mimeType": "application/json", "buffer": content})


def remember(page, type_id, credits):
    """Stores earlier answers to different variants of a type, a minute apart."""
    page.evaluate(
        """([type, credits]) => store.save({attempts: credits.map((credit, index) => ({
            id: newId(), sitting: newId(), time: Date.now() - 60_000 * (credits.length - index),
            type, seed: 1000 + index, check: "", title: type, credit, responses: ["A"], misconceptions: [],
        }))})""",
        [type_id, credits],
    )


def fill_storage(page):
    page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') } }")
