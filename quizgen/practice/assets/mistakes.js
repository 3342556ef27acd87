// Recent mistakes, shown from the stored copy, so that they need no server and survive upgrades.

/** @param {Mistake} mistake @returns {View} */
function mistakeView({ card, responses, time }) {
  const another = goButton("Try a new variant", `#/practice/${card.type}`);
  const back = goButton("All mistakes", "#/mistakes", "quiet");
  /** @type {Sitting | null} */
  const state = history.state;
  if (state) return { title: "Try it again", content: [liveCard(state), actions(back, another)], state };
  const form = cardForm(card, card.title);
  restore(form, responses);
  reveal(form, card);
  const retry = button("Try it again", () => advance({ card }), "quiet");
  return { title: "Your mistake", content: [muted(when(time)), form, actions(another, retry, shareButton(card))] };
}

/** @param {Mistake} mistake @param {Attempt[]} attempts */
function mistakeEntry({ id, card, time }, attempts) {
  const same = attempts.filter(({ type, seed }) => type === card.type && seed === card.seed);
  const facts = [when(time), `you scored ${percent(same.find((attempt) => attempt.id === id)?.credit ?? 0)}`];
  if (same.some((attempt) => attempt.time > time && attempt.credit === 1)) facts.push("✓ put right since");
  return entry(`#/mistakes/${encodeURIComponent(id)}`, card.title, facts.join(" · "));
}

/** @param {string[]} path one mistake's id, if any @returns {Promise<View>} */
async function mistakesView([id]) {
  const [mistakes, attempts] = await Promise.all([stored("mistakes"), stored("attempts")]);
  const chosen = mistakes.find((mistake) => mistake.id === id);
  if (chosen) return mistakeView(chosen);
  const latest = new Map(mistakes.map((mistake) => [`${mistake.card.type}/${mistake.card.check}`, mistake]));
  const entries = [...latest.values()].sort((a, b) => b.time - a.time).map((mistake) => mistakeEntry(mistake, attempts));
  const about = entries.length ? `The latest ${KEPT.mistakes} are kept.` : "Questions that you get wrong will be kept here.";
  return { title: "Recent mistakes", content: [muted(about), entryList(entries)] };
}
