// Endless practice, and a single shared question.

/** The next question, drawn while the student works on this one. @type {{scope: string, coming: Promise<Sitting>} | null} */
let prefetched = null;

/** @param {string[]} ids @param {string} previous @returns {Promise<Sitting>} */
async function drawSitting(ids, previous = "") {
  const attempts = await stored("attempts");
  const card = await freshCard(chooseType(ids, attempts, previous), attempts);
  return { card, repeat: attempts.some(({ type, seed }) => type === card.type && seed === card.seed) };
}

/** @param {string[]} ids */
async function nextSitting(ids) {
  const scope = ids.join();
  const waiting = prefetched?.scope === scope ? prefetched.coming : null;
  prefetched = null;
  const sitting = await (waiting?.catch(() => drawSitting(ids)) ?? drawSitting(ids));
  prefetched = { scope, coming: drawSitting(ids, sitting.card.type) };
  prefetched.coming.catch(() => {}); // tried again, and reported, when it is needed
  return sitting;
}

/** @param {string[]} topics @returns {Promise<View>} */
async function drillView(topics) {
  const types = typesOf(topics.length ? topics : [...chosenTopics]);
  /** @type {Sitting} */
  const state = history.state ?? (await nextSitting(types.map(({ id }) => id)));
  const next = button("Skip", () => advance(), "quiet");
  const form = liveCard(state, (marked) => {
    Object.assign(next, { textContent: "Next question", className: "" });
    marked.querySelector(".solution")?.before(actions(button("Next question", () => advance())));
  });
  const repeat = state.repeat ? [muted("You have answered every variant of this type that the site holds, so this is a repeat.")] : [];
  const names = [...new Set(types.map(({ topic }) => topic))];
  const title = types === catalogue.types || names.length > 3 ? "Practice" : `Practice: ${names.join(", ")}`;
  return { title, content: [...repeat, form, actions(next, shareButton(state.card))], state };
}

/** @param {string[]} path the type, the seed and the check @returns {Promise<View>} */
async function sharedView([type, seed, check]) {
  /** @type {Sitting} */
  const state = history.state ?? { card: await load("question", type, seed ? Number(seed) : NaN) };
  const changed = "An update has changed this question since the link was made, so it may not be the one that was shared.";
  const warning = check && check !== state.card.check ? [notice(changed)] : [];
  const more = goButton("Practise more", "#/practice", "quiet");
  return { title: "Shared question", content: [...warning, liveCard(state), actions(more, shareButton(state.card))], state };
}
