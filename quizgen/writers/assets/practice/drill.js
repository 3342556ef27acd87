// Endless practice, and a single shared question.

/** @param {string[]} topics @returns {Promise<View>} */
async function drillView(topics) {
  const types = typesOf(topics.length ? topics : [...chosenTopics]);
  const ids = types.map(({ id }) => id);
  const stage = make("div");

  /** @param {string} previous */
  async function draw(previous) {
    const attempts = await stored("attempts");
    const card = await freshCard(chooseType(ids, attempts, previous), attempts);
    return { card, seen: attempts.some(({ type, seed }) => type === card.type && seed === card.seed) };
  }

  /** @param {ReturnType<typeof draw>} coming */
  async function advance(coming) {
    stage.inert = true;
    try {
      const { card, seen } = await coming.catch(() => draw(""));
      const prefetched = draw(card.type);
      prefetched.catch(() => {}); // tried again, and reported, when it is needed
      const next = button("Skip", () => advance(prefetched), "quiet");
      const form = liveCard(card, () => {
        Object.assign(next, { textContent: "Next question", className: "" });
        form.querySelector(".solution")?.before(actions(button("Next question", () => advance(prefetched))));
      });
      const repeat = seen ? [muted("You have answered every variant of this type that the site holds, so this is a repeat.")] : [];
      stage.replaceChildren(...repeat, form, actions(next, shareButton(card)));
    } catch (error) {
      stage.replaceChildren(notice(/** @type {Error} */ (error).message), actions(button("Try again", () => advance(draw("")))));
    }
    stage.inert = false;
    if (!stage.isConnected) return;
    scrollTo(0, 0);
    focusOn(stage.querySelector("h2") ?? stage);
    scrollWideContent(stage);
  }

  await advance(draw(""));
  const names = [...new Set(types.map(({ topic }) => topic))];
  return { title: types === catalogue.types || names.length > 3 ? "Practice" : `Practice: ${names.join(", ")}`, content: [stage] };
}

/** @param {string[]} path the type, the seed and the check @returns {Promise<View>} */
async function sharedView([type, seed, check]) {
  /** @type {Card} */
  const card = await load("question", type, seed ? Number(seed) : NaN);
  const changed = "An update has changed this question since the link was made, so it may not be the one that was shared.";
  const more = button("Practise more", () => (location.hash = "#/practice"), "quiet");
  return {
    title: "Shared question",
    content: [...(card.check === check ? [] : [notice(changed)]), liveCard(card), actions(more, shareButton(card))],
  };
}
