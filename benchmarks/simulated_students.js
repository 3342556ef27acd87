// Simulated students who practise under the app's own schedule.js, a minute to a question.

const CHANCE_IF_WEAK = 0.25;
const CHANCE_IF_STRONG = 0.9;

/** A linear congruential generator, so that every run meets the same students. */
function seededRandom(seed) {
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let warmUp = 0; warmUp < 5; warmUp++) random();
  return random;
}

/** Each answer closes the share `learning` of the gap between a student's chance on that type and certainty. */
function simulateStudent({ types, weakTypes, questions, learning }, random) {
  const ids = Array.from({ length: types }, (_, index) => `type-${index}`);
  const weak = new Set(ids.slice(0, weakTypes));
  const chances = new Map(ids.map((id) => [id, weak.has(id) ? CHANCE_IF_WEAK : CHANCE_IF_STRONG]));
  const turns = [];
  let type = chooseType(ids, turns, 0, random);
  for (let position = 0; position < questions; position++) {
    const time = position * 60_000;
    // As in the app, the next type is chosen before this one is answered.
    const next = chooseType(ids, [...turns, { type, time, credit: null }], time, random);
    const chance = chances.get(type);
    turns.push({ type, time, credit: Number(random() < chance), isWeak: weak.has(type) });
    chances.set(type, chance + learning * (1 - chance));
    type = next;
  }
  return turns;
}

/** For each failure, how many questions later its type came back. If it never did, the questions that were left. */
function waitsAfterFailures(turns) {
  return turns.flatMap(({ type, credit }, position) => {
    if (credit === 1) return [];
    const back = turns.findIndex((turn, later) => later > position && turn.type === type);
    return [(back < 0 ? turns.length : back) - position];
  });
}

function simulateClass(settings) {
  const runs = Array.from({ length: settings.students }, (_, seed) => simulateStudent(settings, seededRandom(seed + 1)));
  const failureWaits = runs.flatMap(waitsAfterFailures).sort((a, b) => a - b);
  /** The questions that a student gets on a weak or a strong type, once they have met it. */
  function questionsPerType(isWeak) {
    const chosen = runs.map((turns) => turns.filter((turn) => turn.isWeak === isWeak));
    const met = chosen.flatMap((turns) => [...new Set(turns.map(({ type }) => type))]);
    return chosen.flat().length / met.length;
  }
  return {
    failures: failureWaits.length,
    medianWait: failureWaits[Math.floor(failureWaits.length / 2)],
    longestWait: failureWaits.at(-1),
    shareOnWeakTypes: runs.flat().filter(({ isWeak }) => isWeak).length / runs.flat().length,
    questionsPerWeakType: questionsPerType(true),
    questionsPerStrongType: questionsPerType(false),
    typesMet: runs.flatMap((turns) => [...new Set(turns.map(({ type }) => type))]).length / runs.length,
  };
}
