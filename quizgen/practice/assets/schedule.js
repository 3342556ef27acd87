// How well each type is known, and which should come next.

/** @typedef {{mastery: number, streak: number, time: number}} Standing */

const LEARNING_RATE = 0.5;
const FIRST_INTERVAL_MS = 5 * 60_000;
const UNSEEN_WEIGHT = 1;

/** Mastery moves halfway to each new score. @param {Attempt[]} attempts oldest first */
function standings(attempts) {
  /** @type {Map<string, Standing>} */
  const byType = new Map();
  for (const { type, credit, time } of attempts) {
    const { mastery, streak } = byType.get(type) ?? { mastery: 0, streak: 0 };
    byType.set(type, { mastery: mastery + LEARNING_RATE * (credit - mastery), streak: credit < 1 ? 0 : streak + 1, time });
  }
  return byType;
}

/** Weak types weigh more, and so do those past an interval that grows fourfold with each right answer in a row.
 * @param {Standing | undefined} standing @param {number} now */
function weight(standing, now) {
  if (!standing) return UNSEEN_WEIGHT;
  const overdue = (now - standing.time) / (FIRST_INTERVAL_MS * 4 ** standing.streak);
  return (1.1 - standing.mastery) * (standing.streak ? 1 : 4) * Math.min(4, Math.max(0.3, overdue));
}

/** @param {string[]} types @param {Attempt[]} attempts @param {string} previous is not repeated at once */
function chooseType(types, attempts, previous, now = Date.now()) {
  const known = standings(attempts);
  const others = types.length > 1 ? types.filter((type) => type !== previous) : types;
  const weights = others.map((type) => weight(known.get(type), now));
  let ticket = Math.random() * sum(weights);
  return others.find((_, index) => (ticket -= weights[index]) < 0) ?? others[0];
}

/** The types that these topics or ids name, or all if none of them is on offer. @param {string[]} topics */
function typesOf(topics) {
  const chosen = catalogue.types.filter(({ id, topic }) => topics.includes(topic) || topics.includes(id));
  return chosen.length ? chosen : catalogue.types;
}

/** `count` types from as many topics as possible, repeating only when all are used.
 * @param {string[]} topics @param {number} count */
function spreadTypes(topics, count) {
  const shuffled = typesOf(topics)
    .map((type) => ({ type, order: Math.random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ type }) => type);
  const turn = shuffled.map(({ topic }, index) => shuffled.slice(0, index).filter((t) => t.topic === topic).length);
  const inTurn = shuffled.map((_, index) => index).sort((a, b) => turn[a] - turn[b]);
  return Array.from({ length: count }, (_, index) => shuffled[inTurn[index % inTurn.length]]);
}
