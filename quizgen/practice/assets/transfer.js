// Progress to a file and back. An import is checked whole before any of it is stored, and only ever adds.

const LARGEST_IMPORT_MB = 200;

/** @typedef {(value: any) => boolean} Check */

/** @type {Check} */
const isText = (value) => typeof value === "string";
/** @type {Check} */
const isTime = (value) => Number.isFinite(value) && value >= 0 && value < 8e15;
/** @type {Check} */
const isFlag = (value) => typeof value === "boolean";
/** @type {(check: Check) => Check} */
const listOf = (check) => (value) => Array.isArray(value) && value.every(check);
/** @type {(fields: Record<string, Check>) => Check} */
const shaped = (fields) => (value) => Object.entries(fields).every(([name, check]) => check(value?.[name]));

/** @type {Check} */
function isPlayable(html) {
  try {
    const form = make("form", {}, sanitised(html));
    const parts = partsOf(form);
    const complete = form.querySelector("button") && form.querySelector(".solution h3");
    const marked = [".worked", "fieldset .verdict"].every((each) => form.querySelectorAll(each).length === parts.length);
    return Boolean(parts.length && complete && marked && parts.every(({ answer, points }) => answer.kind && points > 0));
  } catch {
    return false;
  }
}

const isCard = shaped({ type: isText, seed: Number.isSafeInteger, check: isText, title: isText, html: isPlayable });
const RECORD_CHECKS = {
  attempts: shaped({
    id: isText,
    time: isTime,
    type: isText,
    seed: Number.isSafeInteger,
    credit: (value) => Number.isFinite(value) && value >= 0 && value <= 1,
  }),
  mistakes: shaped({ id: isText, time: isTime, card: isCard, responses: listOf(isText) }),
  mocks: shaped({
    id: isText,
    time: isTime,
    deadline: isTime,
    cards: listOf(isCard),
    responses: listOf(listOf(isText)),
    finished: isFlag,
  }),
};

async function exportProgress() {
  const stores = Object.fromEntries(await Promise.all(STORES.map(async (name) => [name, await stored(name)])));
  const text = JSON.stringify({ quizgen: "progress", format: PROGRESS_FORMAT, ...stores });
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: `quizgen-progress-${new Date().toISOString().slice(0, 10)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {File} file @returns {Promise<number>} how many answers it adds */
async function importProgress(file) {
  /** @param {string} problem */
  const refusal = (problem) => new Error(`${file.name} ${problem} Your saved progress is unchanged.`);
  if (file.size > LARGEST_IMPORT_MB * 1e6) throw refusal(`is over ${LARGEST_IMPORT_MB} MB.`);
  const data = await new Response(file).json().catch(() => null);
  if (data?.quizgen !== "progress") throw refusal("is cut short or is not a progress file. Export it again.");
  if (data.format !== PROGRESS_FORMAT) throw refusal("comes from a newer quizgen. Upgrade quizgen to import it.");
  for (const name of STORES) {
    if (!Array.isArray(data[name])) throw refusal(`is damaged: its ${name} are missing. Export it again.`);
    const bad = data[name].findIndex((record) => !RECORD_CHECKS[name](record));
    if (bad >= 0) throw refusal(`is damaged at entry ${bad + 1} of its ${name}. Export it again.`);
  }
  const before = (await stored("attempts")).length;
  if (!(await save(data))) throw refusal("could not be stored by this browser.");
  return (await stored("attempts")).length - before;
}
