import gc
import os
import re
import shutil

import pytest
from click.testing import CliRunner

from quizgen.cli import main

_MAY_BE_ABSENT = re.compile("shared/|pdflatex|the exam class")
# The headless shell has the same engine, and opens a profile for under half the work of the whole browser.
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")


def pytest_configure():
    """Drawing and typesetting make very many short-lived lists, and few cycles."""
    gc.set_threshold(100_000)


def pytest_collection_finish():
    """The libraries and the tests stay to the end, so the garbage collector need not search them again and again."""
    gc.freeze()


def pytest_sessionfinish(session):
    """In CI a skipped test is a failure, unless it needs the reference files outside the project, or TeX."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if os.environ.get("CI") and any(not _MAY_BE_ABSENT.search(str(report.longrepr)) for report in skipped):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def browser():
    installed = filter(None, map(shutil.which, _CHROMIUMS))
    path = os.environ.get("CHROMIUM") or next(installed, None)
    if not path:
        pytest.skip("Chromium is not on PATH, and CHROMIUM is not set")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        chromium = playwright.chromium.launch(executable_path=path, args=flags)
        # For a test that starts a second browser.
        chromium.executable = path
        chromium.flags = flags
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """An offline page that fails the test on any script error or request for another file."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
    yield page
    context.close()
    assert [problem for problem in problems if not str(problem).startswith("data:")] == []
