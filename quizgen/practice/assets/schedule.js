// How well each type is known, and which should come next. docs/practice.md states both rules.

/**
 * @typedef {{type: string, time: number, credit: number | null}} Turn a question dealt; null if not answered
 * @typedef {{skill: number, streak: number, credits: number[]}} Standing
 * @typedef {"untried" | "weak" | "learning" | "mastered"} Level
 * @typedef {{rung: number, failures: number, turns: number, position: number, time: number}} Wait
 */

const LEARNING_RATE = 0.5;
const WEAK_BELOW = 0.6; // so that one failure makes any type weak, and one right answer does not clear a zero
const MASTERED = { skill: 0.85, streak: 2 }; // two right at once, or three after a zero

// A failed type is the fourth question after. If it fails again it waits longer, which leaves room for other types.
const GAPS_AFTER_FAILURES = [4, 6, 8];
// Each right answer climbs a rung. The type is then due after this many questions or days, whichever comes first.
const FIRST_RUNG = { questions: 12, days: 1 };
const GROWTH = 3;
const STARTING_RUNG = 2; // a type that is right at first sight need not come back soon
const DAY_MS = 86_400_000;

/** @template T @param {readonly T[]} items @param {(item: T) => number[]} keys compared one after the other */
function sortedBy(items, keys) {
  const keyed = items.map((item) => ({ item, keys: keys(item) }));
  keyed.sort((a, b) => a.keys.map((key, index) => key - b.keys[index]).find(Boolean) ?? 0);
  return keyed.map(({ item }) => item);
}

/** @template T @param {readonly T[]} items */
function shuffled(items, random = Math.random) {
  return sortedBy(items, () => [random()]);
}

/** Skill starts at the first score and moves halfway to each new one. @param {readonly Attempt[]} attempts oldest first */
function standings(attempts) {
  /** @type {Map<string, Standing>} */
  const byType = new Map();
  for (const { type, credit } of attempts) {
    const standing = byType.get(type) ?? { skill: credit, streak: 0, credits: [] };
    standing.skill += LEARNING_RATE * (credit - standing.skill);
    standing.streak = credit < 1 ? 0 : standing.streak + 1;
    standing.credits.push(credit);
    byType.set(type, standing);
  }
  return byType;
}

/** @param {Standing | undefined} standing @returns {Level} */
function levelOf(standing) {
  if (!standing) return "untried";
  if (standing.skill < WEAK_BELOW) return "weak";
  return standing.skill >= MASTERED.skill && standing.streak >= MASTERED.streak ? "mastered" : "learning";
}

/** Where each type that was ever dealt waits. Rung 0 is for a failed one. @param {readonly Turn[]} turns oldest first */
function waits(turns) {
  /** @type {Map<string, Wait>} */
  const byType = new Map();
  turns.forEach(({ type, credit, time }, position) => {
    const earlier = byType.get(type) ?? { rung: STARTING_RUNG, failures: 0, turns: 0 };
    const wait = { ...earlier, turns: earlier.turns + 1, position, time };
    if (credit !== null) {
      wait.rung = credit < 1 ? 0 : wait.rung + 1;
      wait.failures = credit < 1 ? wait.failures + 1 : 0;
    }
    byType.set(type, wait);
  });
  return byType;
}

/** The share of its interval that a type has waited; at 1 it is due.
 * @param {Wait} wait @param {number} position of the coming question @param {number} now */
function ripeness(wait, position, now) {
  const questions = position - wait.position;
  if (!wait.rung) return questions / GAPS_AFTER_FAILURES[Math.min(wait.failures, GAPS_AFTER_FAILURES.length) - 1];
  const days = (now - wait.time) / DAY_MS;
  return Math.max(questions / FIRST_RUNG.questions, days / FIRST_RUNG.days) / GROWTH ** (wait.rung - 1);
}

/**
 * A failed type that is due comes first, the oldest failure before the others, so that none waits past its longest gap.
 * Otherwise new types and due ones take turns.
 * @param {string[]} types @param {readonly Turn[]} turns
 */
function chooseType(types, turns, now = Date.now(), random = Math.random) {
  const waiting = waits(turns);
  const previous = turns.at(-1)?.type ?? "";
  const candidates = types.length > 1 ? types.filter((type) => type !== previous) : types;
  const dealt = candidates.flatMap((type) => {
    const wait = waiting.get(type);
    return wait ? [{ type, ...wait, ripe: ripeness(wait, turns.length, now) }] : [];
  });

  const failedAndDue = dealt.filter(({ rung, ripe }) => !rung && ripe >= 1);
  if (failedAndDue.length) return sortedBy(failedAndDue, ({ position }) => [position])[0].type;

  const [ripest] = sortedBy(dealt, ({ ripe }) => [-ripe]);
  const untried = candidates.filter((type) => !waiting.has(type));
  const isReviewsTurn = ripest?.ripe >= 1 && waiting.get(previous)?.turns === 1;
  return untried.length && !isReviewsTurn ? untried[Math.floor(random() * untried.length)] : ripest.type;
}

/** `count` types from as many topics as possible, repeating only when all are used.
 * @param {QuestionType[]} types @param {number} count */
function spreadTypes(types, count) {
  const mixed = shuffled(types);
  /** @param {QuestionType} type */
  const placeInTopic = (type) => [mixed.filter(({ topic }) => topic === type.topic).indexOf(type)];
  const inTurn = sortedBy(mixed, placeInTopic);
  return Array.from({ length: count }, (_, index) => inTurn[index % inTurn.length]);
}
