// Where questions come from: a server that draws them, or a bank of scripts beside the page.

/**
 * @typedef {{type: string, seed: number, check: string, title: string, explorable: boolean, html: string}} Card
 * @typedef {{name: string, stops: {value: string, alt: string, url: string, width: number}[]}} Slider
 */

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
      else reject(new Error("This site does not have that question. If it came as a zip file, unpack all of it."));
      delivered.delete(path);
    };
    document.head.append(script);
  });
}

/** @param {string} path */
async function loadFromServer(path) {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new Error("The server does not answer. Start “quizgen practice” again, or check the connection.");
  });
  const content = await response.json().catch(() => ({ error: `The server answered with error ${response.status}.` }));
  if (content.error) throw new Error(content.error);
  return content;
}

/** @param {"question" | "explore"} kind @param {string} type @param {number} seed @returns {Promise<any>} */
async function load(kind, type, seed) {
  if (!catalogue.types.some(({ id }) => id === type)) throw new Error(`There is no question type “${type}” here.`);
  if (!Number.isSafeInteger(seed) || seed < 0) throw new Error("The link is damaged: its seed is not a whole number.");
  return (catalogue.bankSize ? loadFromBank : loadFromServer)(`${kind}/${type}/${seed}`);
}

/** When each banked variant was last drawn in this tab, answered or not. @type {Map<string, number>} */
const drawnAt = new Map();

/**
 * A new variant. A bank gives one not yet seen, or else the one seen longest ago.
 * @param {string} type @param {Attempt[]} attempts @returns {Promise<Card>}
 */
function freshCard(type, attempts) {
  if (!catalogue.bankSize) return load("question", type, Math.floor(Math.random() * 1e12));
  const answered = new Map(attempts.filter((attempt) => attempt.type === type).map(({ seed, time }) => [seed, time]));
  const lastSeen = Array.from({ length: catalogue.bankSize }, (_, seed) =>
    Math.max(Math.random(), answered.get(seed) ?? 0, drawnAt.get(`${type}/${seed}`) ?? 0),
  );
  const seed = lastSeen.indexOf(Math.min(...lastSeen));
  drawnAt.set(`${type}/${seed}`, Date.now());
  return load("question", type, seed);
}
