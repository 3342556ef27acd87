// What the stored attempts say about a student.

const TOPICS = catalogue.areas.flatMap(({ topics }) => topics);
const typeById = new Map(catalogue.types.map((type) => [type.id, type]));
const EVERY_TYPE = "*";

/** @param {Question} question */
function isOffered({ type }) {
  return typeById.has(type);
}

/** The topics that these ids or names stand for. @param {string[]} names */
function topicsNamed(names) {
  return TOPICS.filter(({ id, name }) => names.includes(id) || names.includes(name));
}

/** The types that these topics or ids name, or all if none of them is on offer. @param {string[]} scope */
function typesOf(scope) {
  const topics = topicsNamed(scope).map(({ id }) => id);
  const chosen = catalogue.types.filter(({ id, topic }) => topics.includes(topic) || scope.includes(id));
  return chosen.length ? chosen : catalogue.types;
}

function tickedTopics() {
  return topicsNamed(store.get("notes", "topics")?.value ?? []);
}

function tickedIds() {
  return tickedTopics().map(({ id }) => id);
}

/** What is stored to name a card's question. @param {Card} card @returns {Question} */
function questionOf({ type, seed, check, title }) {
  return { type, seed, check, title };
}

/** Only these count: whoever has seen a solution can repeat it. Oldest first. */
function firstAttempts() {
  /** @type {Map<string, Attempt>} */
  const byQuestion = new Map();
  for (const attempt of store.all("attempts")) {
    if (!byQuestion.has(questionId(attempt))) byQuestion.set(questionId(attempt), attempt);
  }
  return [...byQuestion.values()];
}

/** @param {Question} question */
function attemptsAt(question) {
  return store.all("attempts").filter((attempt) => questionId(attempt) === questionId(question));
}

/** @param {string} type */
function attemptsAtType(type) {
  return store.all("attempts").filter((attempt) => attempt.type === type);
}

/** Questions passed over in this tab, which should not come straight back. @type {Turn[]} */
const skipped = [];

/** What the schedule goes by. A bank's repeats are among it, or a type whose variants ran out would return for ever.
 * @returns {Turn[]} */
function turnsSoFar() {
  const dealt = new Set([...firstAttempts(), ...store.all("attempts").filter(({ repeat }) => repeat)]);
  return [...dealt, ...skipped].sort((a, b) => a.time - b.time);
}

/** A reason's own id, or else its wording without the numbers and letters that differ from variant to variant.
 * @param {string} type @param {HTMLElement} reason */
function misconceptionId(type, reason) {
  const wording = (reason.textContent ?? "").replace(/\b[A-Z]\b/g, "").replace(/[^\p{L}]+/gu, " ");
  return reason.dataset.why || `${type}: ${wording.trim()}`;
}

/** The option that a reason is about, or else the whole response, as markup.
 * @param {Part} part @param {string} response @param {HTMLElement} reason */
function answerBehind({ element }, response, { dataset: { letter } }) {
  const option = letter ? element.querySelector(`.option:has([value=${letter}]) > span`) : null;
  return (option ?? make("span", {}, letter ?? response)).innerHTML;
}

/** @param {HTMLFormElement} form @param {string} type @param {string[]} responses @returns {Misconception[]} */
function misconceptionsIn(form, type, responses) {
  const worked = form.querySelectorAll(".worked");
  return partsOf(form).flatMap((part, index) => {
    const response = responses[index] ?? "";
    const isFollowed = rulingsOn(part, response, catalogue.settings.scoring, numbersWritten(form, responses)).length > 0;
    if (isFollowed) return [];
    const prompt = [...part.element.querySelectorAll(".prompt > p")];
    return reasonsFor(part, response, worked[index], catalogue.settings.labels).map((reason) => {
      const why = reason.querySelector(".why, b + span") ?? reason; // without the number or letter that leads it
      return {
        id: misconceptionId(type, reason),
        asked: prompt.map((paragraph) => paragraph.innerHTML).join(" "),
        chosen: answerBehind(part, response, reason),
        why: why.innerHTML,
        isNamed: namesMistake(reason),
      };
    });
  });
}

/** Marks these responses. @param {Card} card @param {Result} result @returns {Attempt} */
function attemptAt(card, result, form = cardForm(card, card.title)) {
  const score = sum(scoresOf(form, result.responses, catalogue.settings.scoring));
  const misconceptions = misconceptionsIn(form, card.type, result.responses);
  return { ...result, ...questionOf(card), credit: Math.min(1, score / pointsOf(form)), misconceptions };
}

/** Each misconception with the questions in which it was met, oldest first. */
function misconceptionsMet() {
  /** @type {Map<string, {misconception: Misconception, attempts: Attempt[]}>} */
  const byId = new Map();
  for (const attempt of firstAttempts()) {
    for (const misconception of attempt.misconceptions) {
      const others = byId.get(misconception.id)?.attempts.filter((other) => other !== attempt) ?? [];
      byId.set(misconception.id, { misconception, attempts: [...others, attempt] });
    }
  }
  return byId;
}

/** Those met more than once, named ones and then the commonest first, until the type in which one was last met is mastered. */
function repeatedMisconceptions() {
  const known = standings(firstAttempts());
  const repeated = [...misconceptionsMet().values()]
    .map(({ misconception, attempts }) => ({ ...misconception, count: attempts.length, last: attempts[attempts.length - 1] }))
    .filter(({ count, last }) => count > 1 && levelOf(known.get(last.type)) !== "mastered");
  return sortedBy(repeated, ({ isNamed, count, last }) => [Number(!isNamed), -count, -last.time]);
}
