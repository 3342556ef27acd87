"""What an instructor does in the studio, with a browser or without."""

import html
import re

from accessibility import violations as violations
from playwright.sync_api import expect

TOKEN = "secret"


def get(app, path="", **settings):
    return app.test_client().get(f"/{TOKEN}/{path}", **settings)


def post(app, path, data=None, page=None):
    """As a form on `page` would send it; `page` is a response of `get`."""
    revisions = html.unescape(re.search("data-revisions='(.*?)'", page.text)[1]) if page else "{}"
    return app.test_client().post(f"/{TOKEN}/{path}", data=data, headers={"X-Revisions": revisions})


def settled(page):
    """Once every action has been answered, and any job is over."""
    expect(page.locator("body[aria-busy=true], #job")).to_have_count(0)
