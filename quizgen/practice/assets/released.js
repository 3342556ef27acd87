// Progress of format 1, from a file or from the one database that all sites at an origin shared.

/**
 * @typedef {{id: string, time: number, type: string, seed: number, credit: number}} OldAttempt
 * @typedef {{id: string, time: number, card: Card, responses: string[]}} OldMistake
 * @typedef {{id: string, time: number, deadline: number, cards: Card[], responses: string[][], finished: boolean}} OldMock
 * @typedef {{attempts: OldAttempt[], mistakes: OldMistake[], mocks: OldMock[]}} OldProgress
 */

const OLD_DATABASE = "quizgen";
const OLD_TICKS = "quizgen topics";
const OLD_EMPTY_PLACE = "?"; // a marked part that holds one scored nothing, and still does

/** The questions that were kept whole with their responses, by the id of the attempt. @param {OldProgress} old */
function answeredCards({ mistakes, mocks }) {
  const inMocks = mocks
    .filter(({ finished }) => finished)
    .flatMap(({ id, time, cards, responses }) =>
      cards.map((card, index) => ({ id: `${id}-${index}`, time, card, responses: responses[index] ?? [] })),
    );
  const answered = inMocks.filter(({ responses }) => responses.join(""));
  return new Map([...answered, ...mistakes].map((kept) => [kept.id, kept]));
}

/** A running mock's answers. They take its starting time, so that any given since then stand. @param {OldMock} mock */
function oldAnswers({ id, time, responses }) {
  return responses.flatMap((parts, index) =>
    parts.map((response, part) => {
      const value = /^[A-Z?]+$/.test(response) ? response.replaceAll(OLD_EMPTY_PLACE, EMPTY_PLACE) : response;
      return { id: `${id}-${index}/${part}`, time, value };
    }),
  );
}

/** @param {OldProgress} old @returns {Records} */
function migrated(old) {
  const cards = [...old.mistakes.map(({ card }) => card), ...old.mocks.flatMap((mock) => mock.cards)];
  const checks = new Map(cards.map(({ type, seed, check }) => [`${type}/${seed}`, check]));

  /** @type {Map<string, Attempt>} */
  const attempts = new Map();
  for (const { id, time, card, responses } of answeredCards(old).values()) {
    attempts.set(id, attemptAt(card, { id, time, sitting: id, responses }));
  }
  for (const { id, time, type, seed, credit } of old.attempts) {
    const check = checks.get(`${type}/${seed}`) ?? "";
    const bare = { id, sitting: id, type, seed, check, title: "", responses: [], misconceptions: [] };
    attempts.set(id, { ...(attempts.get(id) ?? bare), time, credit });
  }
  return {
    cards,
    attempts: [...attempts.values()],
    mocks: old.mocks.map((mock) => mockOf(mock, mock.cards)),
    endings: old.mocks.filter(({ finished }) => finished).map(({ id, time }) => ({ id: `${id}/handed-in`, time })),
    answers: old.mocks.filter(({ finished }) => !finished).flatMap(oldAnswers),
  };
}

/** @returns {Promise<OldProgress | null>} */
async function readOldDatabase() {
  const request = indexedDB.open(OLD_DATABASE);
  request.onupgradeneeded = () => request.transaction?.abort(); // there is none, and none is to be made
  const database = await outcome(request).catch(() => null);
  if (!database) return null;
  /** @param {string} name */
  const list = (name) => outcome(database.transaction(name).objectStore(name).getAll());
  const old = { attempts: await list("attempts"), mistakes: await list("mistakes"), mocks: await list("mocks") };
  database.close();
  return old;
}

/** Copies it once, and leaves it for the other sites. One that has none of its types takes nothing. */
async function adoptOldProgress() {
  if (store.get("notes", "adopted")) return;
  const old = await readOldDatabase();
  if (!old) return;
  const used = [...old.attempts, ...old.mocks.flatMap(({ cards }) => cards)];
  if (used.length && !used.some(({ type }) => typeById.has(type))) return;
  const ticked = (localStorage.getItem(OLD_TICKS) ?? "").split("\n");
  const notes = [
    { id: "adopted", time: Date.now(), value: true },
    { id: "topics", time: 0, value: ticked },
  ];
  await store.save({ ...migrated(old), notes });
}
