"""What a guesser who only judges what looks alike earns on the catalogue. Usage: guessing.py [SEEDS [PATTERN...]]

Forms are drawn as an exam draws them. For each prompt, the best rule is chosen on some seeds and scored on the others.
"""

import sys

import numpy as np

from quizgen.exam.auditing import audit_types
from quizgen.exam.workers import Workers

# With fewer, one lucky paper moves a prompt's score by several points.
FEWEST_TRIALS = 30
LISTED = 10


def describe(name, prompts):
    trials = [prompt.trials for prompt in prompts]
    rate = np.average([prompt.rate for prompt in prompts], weights=trials)
    chance = np.average([prompt.chance for prompt in prompts], weights=trials)
    print(f"{name}: {rate:.1%} of {sum(trials)} parts, where chance is {chance:.1%}")


def main(seeds=200, *patterns):
    reports = list(audit_types(patterns, int(seeds), (), Workers(None, None), {}, by_default=True))
    for report in reports:
        for problem in report.problems:
            print(f"{report.id} fails the audit: {problem}")
    times = {report.id: report.milliseconds for report in reports}
    slowest = max(times, key=times.get)
    print(f"CPU ms a question: median {np.median(list(times.values())):.0f}, {slowest} {times[slowest]:.0f}")
    scored = [(report.id, prompt) for report in reports for prompt in report.held_out]
    describe("All lettered parts", [prompt for _, prompt in scored])
    deeper = [(type_id, prompt) for type_id, prompt in scored if not prompt.one_bit]
    describe("Without those of one bit", [prompt for _, prompt in deeper])

    frequent = [(type_id, prompt) for type_id, prompt in deeper if prompt.trials >= FEWEST_TRIALS]
    frequent.sort(key=lambda pair: pair[1].chance - pair[1].rate)
    print(f"Of these, the largest gains among the {len(frequent)} prompts met {FEWEST_TRIALS} times or more:")
    for type_id, prompt in frequent[:LISTED]:
        print(f"  {100 * (prompt.rate - prompt.chance):+.0f} {type_id}, {prompt.part}: {prompt.rule} ({prompt.trials})")


if __name__ == "__main__":
    main(*sys.argv[1:])
