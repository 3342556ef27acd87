"""The `quizgen` program."""

import atexit
import gc

from quizgen.cli import main

_ALLOCATIONS_PER_COLLECTION = 100_000


def run() -> None:
    # The libraries' modules hold very many objects and no garbage. Searching them for cycles, again and again
    # as they load and once more at the exit, would take longer than a small exam does to draw.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
    main(prog_name="quizgen")


if __name__ == "__main__":
    run()
