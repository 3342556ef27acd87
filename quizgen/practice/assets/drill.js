// Endless practice, and a single shared question.

/** @typedef {{scope: string[], id: string, question: Question}} Bookmark where the drill of one scope stands */

const BOOKMARK = "drill ";
const MOST_TOPICS_IN_TITLE = 3;
const CHECK_LENGTH = 8;

/** The next question, drawn while the student works on this one. It holds only if that is all they do meanwhile.
 * @type {{scope: string, position: number, coming: Promise<Card>, figures: Promise<Element[]>} | null} */
let prefetched = null;

/** Newest first. @returns {Bookmark[]} */
function bookmarks() {
  const notes = store.all("notes").filter(({ id }) => id.startsWith(BOOKMARK));
  return notes.map(({ value }) => value).reverse();
}

/** @param {string[]} scope @param {Turn[]} turns */
function typeToDeal(scope, turns) {
  return chooseType(typesOf(scope).map(({ id }) => id), turns);
}

/** @param {string[]} scope @param {Card} current */
function prefetch(scope, current) {
  const turns = [...turnsSoFar(), { type: current.type, time: Date.now(), credit: null }];
  if (prefetched?.scope === scope.join() && prefetched.position === turns.length) return;
  const type = typeToDeal(scope, turns);
  const coming = freshCard(type, type === current.type ? [current.seed] : []);
  const figures = coming.then(loadFigures, () => []); // a failure is tried again, and reported, when the card is needed
  prefetched = { scope: scope.join(), position: turns.length, coming, figures };
}

/** Most of the wait for a question is the parsing of its SVGs. The browser keeps those of an image that is held.
 * @param {Card} card */
function loadFigures(card) {
  const images = [...sanitised(card.html).querySelectorAll("img")];
  return images.map(({ src }) => make("img", { src }));
}

/** @param {string[]} scope @returns {Promise<Card>} */
async function deal(scope) {
  const turns = turnsSoFar();
  const fits = prefetched?.scope === scope.join() && prefetched.position === turns.length;
  const waiting = fits ? prefetched?.coming : null;
  prefetched = null;
  const card = await waiting?.catch(() => null);
  if (card) return card;

  const type = typeToDeal(scope, turns);
  try {
    return await freshCard(type);
  } catch (error) {
    skipped.push({ type, time: Date.now(), credit: null }); // so that one broken type cannot stop the drill
    throw error;
  }
}

/** The question that was left open in this scope, or else a new one.
 * @param {string[]} scope @param {string} [leaving] the sitting that was just skipped @returns {Promise<Sitting>} */
async function openSitting(scope, leaving) {
  /** @type {Bookmark | undefined} */
  const open = store.get("notes", BOOKMARK + scope.join())?.value;
  if (open && open.id !== leaving && !resultOf(open.id)) {
    // An update may have changed or removed it.
    const card = await load("question", open.question.type, open.question.seed).catch((error) => {
      if (!(error instanceof NoSuchQuestion)) throw error;
    });
    if (card?.check === open.question.check) return { id: open.id, card, repeat: attemptsAt(card).length > 0 };
  }
  const card = await deal(scope);
  return { id: newId(), card, repeat: attemptsAt(card).length > 0 };
}

/** @param {string[]} scope */
function drillTitle(scope) {
  const types = typesOf(scope);
  const names = topicsNamed(types.map(({ topic }) => topic)).map(({ name }) => name);
  const isBroad = types === catalogue.types || names.length > MOST_TOPICS_IN_TITLE;
  return isBroad ? text("practice") : text("practiceOf", { topics: names.join(", ") });
}

/** @param {string[]} path topics or types; without any, the drill goes on where it was @returns {Promise<View>} */
async function drillView(path) {
  const ticked = tickedIds();
  const usual = bookmarks()[0]?.scope ?? (ticked.length ? ticked : [EVERY_TYPE]);
  /** @type {string[]} */
  const scope = history.state?.scope ?? (path.length ? path : usual);
  const sitting = sittingInHistory() ?? (await openSitting(scope, history.state?.leaving));
  const { id, card } = sitting;

  function goOn() {
    if (!resultOf(id)) skipped.push({ type: card.type, time: Date.now(), credit: null });
    advance({ scope, leaving: id });
  }
  const next = button(text("skip"), goOn, "quiet");
  const form = liveCard(sitting, (marked) => {
    Object.assign(next, { textContent: text("next"), className: "" });
    pick(marked, ".solution").before(actions(button(text("next"), goOn)));
  });

  function bookmark() {
    store.set("notes", BOOKMARK + scope.join(), { scope, id, question: questionOf(card) });
  }
  form.addEventListener("input", bookmark);
  const isRevisit = Boolean(sittingInHistory());
  function onShown() {
    if (resultOf(id)) return;
    // After Back to a skipped question, the one left open further on must stay the one to return to.
    if (!isRevisit) bookmark();
    prefetch(scope, card);
  }
  const repeat = sitting.repeat ? [muted(text("bankUsedUp"))] : [];
  const content = [...repeat, form, actions(next, shareButton(card))];
  return { title: drillTitle(scope), content, state: { scope, sitting }, onShown };
}

/** @param {string[]} path the type, the seed and the check @returns {Promise<View>} */
async function sharedView([type = "", seed = "", tail = ""]) {
  const check = /^[0-9a-f]*/.exec(tail)?.[0] ?? ""; // without the full stop or bracket that followed the link
  if (!/^\d{1,15}$/.test(seed)) throw new Error(text("linkDamaged"));
  const sitting = sittingInHistory() ?? sittingOf(await load("question", type, Number(seed)));
  const { card } = sitting;

  const remarks = [];
  if (!check || !card.check.startsWith(check)) {
    remarks.push(notice(text(check.length < CHECK_LENGTH ? "linkCut" : "linkChanged")));
  }
  if (attemptsAt(card).length && attemptsAt(card)[0].sitting !== sitting.id) remarks.push(muted(text("answeredBefore")));
  const more = goButton(text("practiseMore"), addressOf("practice"), "quiet");
  const content = [...remarks, liveCard(sitting), actions(more, shareButton(card))];
  return { title: text("shared"), content, state: { sitting } };
}
