"""The `quizgen` program."""

import atexit
import gc

from quizgen.cli import main

_ALLOCATIONS_PER_COLLECTION = 100_000


def run() -> None:
    # The libraries' modules hold some 300,000 objects and no garbage. Searching them for cycles, again and again
    # as they load and once more at the exit, would take a quarter of a small build's time.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
    main(prog_name="quizgen")


if __name__ == "__main__":
    run()
