"""The practice app on the whole catalogue: its schedule, the wait for a question, and a class asking at once."""

import json
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.request import urlopen

import numpy as np
from playwright.sync_api import sync_playwright

from quizgen.engine import registry

QUESTIONS = 100
READING_SECONDS = 1
STUDENTS = 30
INTERVAL_SECONDS = 5
ROUNDS = 12
FLAGS = ["--disable-background-networking", "--disable-component-update"]

HERE = Path(__file__).parent
SIMULATION = [HERE.parent / "quizgen/practice/assets/schedule.js", HERE / "simulated_students.js"]
CLASS = {"students": 200, "types": 150, "weakTypes": 15, "questions": 300, "learning": 0.1}

# From the click until the new question's figures are decoded and a frame with it has been painted.
TIME_THE_NEXT_QUESTION = """async () => {
  const old = document.querySelector("form");
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  [...document.querySelectorAll("button")].find((button) => button.textContent === "Skip").click();
  while (old.isConnected) await frame();
  const figures = [...document.querySelectorAll("form img")].filter((image) => image.checkVisibility());
  await Promise.all(figures.map((image) => image.decode()));
  await frame();
  return performance.now() - start;
}"""


@contextmanager
def server() -> Iterator[str]:
    command = [sys.executable, "-m", "quizgen", "practice", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[1]
        finally:
            process.terminate()


def waits_in_the_browser(address: str) -> list[float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.goto(f"{address}#/practice")
        page.wait_for_selector("form")
        waits = []
        for _ in range(QUESTIONS):
            time.sleep(READING_SECONDS)
            waits.append(page.evaluate(TIME_THE_NEXT_QUESTION))
        return waits


def student(address: str, types: list[str], number: int) -> list[float | None]:
    """Milliseconds for each request, or None where it failed."""
    rng, waits = random.Random(number), []
    first = time.monotonic() + rng.uniform(0, INTERVAL_SECONDS)
    for turn in range(ROUNDS):
        time.sleep(max(0, first + turn * INTERVAL_SECONDS - time.monotonic()))
        asked, start = rng.choice(types), time.monotonic()
        try:
            with urlopen(f"{address}api/question/{asked}/{rng.randrange(10**12)}", timeout=30) as response:
                served = json.load(response)["type"]
        except OSError:
            served = None
        waits.append(1000 * (time.monotonic() - start) if served == asked else None)
    return waits


def simulated_students() -> dict[str, float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        for script in SIMULATION:
            page.add_script_tag(path=script)
        return page.evaluate("settings => simulateClass(settings)", CLASS)


def summary(waits: list[float]) -> str:
    median, high, longest = np.percentile(waits, [50, 95, 100])
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, longest {longest:.0f} ms"


def main() -> None:
    print(f"simulated students {CLASS}: {simulated_students()}")
    with server() as address:
        print(f"next question, {QUESTIONS} times: {summary(waits_in_the_browser(address))}")
        with ThreadPoolExecutor(STUDENTS) as pool:
            students = pool.map(partial(student, address, list(registry.load().types)), range(STUDENTS))
            waits = [wait for each in students for wait in each]
    answered = [wait for wait in waits if wait is not None]
    print(f"{STUDENTS} students, {len(waits)} requests, {len(waits) - len(answered)} errors: {summary(answered)}")


if __name__ == "__main__":
    main()
