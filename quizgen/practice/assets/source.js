// Where questions come from: a server that draws them, or a bank of scripts beside the page.

/**
 * @typedef {{url: string, width: number, height: number}} Picture
 * @typedef {Picture & {value: string, alt: string, panels: string[]}} Stop `panels` names the question's at this value, "" if it cannot
 * @typedef {{name: string, data: string, legend: (Picture & {html: string})[], stops: Stop[]}} Slider
 */

const PATIENCE_SECONDS = 20; // a class of thirty waits for under a second
const UNFAIR_SEED = 422;
const DEEP_SHARE = 0.9; // as in an exam
const SEED_PAIRS = 5e11; // of an even and an odd one: too many to repeat, and well within the server's 15 digits

/** The source has no such question, so asking again will not help. */
class NoSuchQuestion extends Error {}

/** @type {Map<string, unknown>} */
const delivered = new Map();

/** Called by the bank's scripts. @param {string} path @param {unknown} content */
function deliver(path, content) {
  delivered.set(path, content);
}

/** @param {string} path */
function loadFromBank(path) {
  return new Promise((resolve, reject) => {
    const script = make("script", { src: `bank/${path}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      if (delivered.has(path)) resolve(delivered.get(path));
      else if (navigator.onLine || location.protocol === "file:") reject(new NoSuchQuestion(text("notInBank")));
      else reject(new Error(text("offline")));
      delivered.delete(path);
    };
    document.head.append(script);
  });
}

/** @param {string} path @param {AbortSignal} signal */
async function loadFromServer(path, signal) {
  const absent = () => Promise.reject(new Error(text("serverAbsent")));
  const response = await fetch(`api/${path}`, { signal }).catch(absent);
  if (response.status === UNFAIR_SEED) throw new NoSuchQuestion(text("unfairSeed"));
  if (!response.ok) throw new Error(text("serverError", { status: response.status }));
  return response.json().catch(absent);
}

/** @param {"question" | "explore"} kind @param {string} type @param {number} seed @returns {Promise<any>} */
async function load(kind, type, seed) {
  if (!typeById.has(type)) throw new NoSuchQuestion(text("noSuchType", { type }));
  const path = `${kind}/${type}/${seed}`;
  const request = new AbortController();
  const loading = catalogue.bank ? loadFromBank(path) : loadFromServer(path, request.signal);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(text("serverTimeout", { count: PATIENCE_SECONDS })));
      request.abort();
    }, PATIENCE_SECONDS * 1000);
    loading.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** When each of a type's banked variants was last answered, if it was. Another site's have other checks.
 * @param {string} type */
function whenAnswered(type) {
  const times = new Map(attemptsAtType(type).map((attempt) => [questionId(attempt), attempt.time]));
  const checks = catalogue.bank?.[type] ?? [];
  return checks.map((check, seed) => times.get(questionId({ type, seed, check })));
}

/** Whether every further question of this type will be a repeat. @param {string} type */
function isUsedUp(type) {
  return Boolean(catalogue.bank) && !whenAnswered(type).includes(undefined);
}

/** When each banked variant was last drawn in this tab, answered or not. @type {Map<string, number>} */
const drawnAt = new Map();

/**
 * A new variant. A bank gives one not yet answered if it has any, and of those the one drawn longest ago.
 * A drill keeps to a type's basic forms until one has been answered right. Odd seeds give the deeper forms.
 * @param {string} type @param {number[]} taken seeds to avoid @returns {Promise<Card>}
 */
function freshCard(type, taken = [], isForMock = false) {
  const isReady = isForMock || attemptsAtType(type).some(({ credit }) => credit === 1);
  const parity = Number(isReady && Math.random() < DEEP_SHARE);
  if (!catalogue.bank) return load("question", type, 2 * Math.floor(Math.random() * SEED_PAIRS) + parity);
  const hasDepths = Boolean(typeById.get(type)?.deep.length);
  const answeredAt = whenAnswered(type);
  /** @param {number} seed */
  const rank = (seed) => [
    Number(taken.includes(seed)),
    answeredAt[seed] ?? 0,
    Number(hasDepths && seed % 2 !== parity),
    drawnAt.get(`${type}/${seed}`) ?? 0,
  ];
  const seeds = shuffled([...answeredAt.keys()]);
  const [seed] = sortedBy(seeds, rank);
  drawnAt.set(`${type}/${seed}`, Date.now());
  return load("question", type, seed);
}
