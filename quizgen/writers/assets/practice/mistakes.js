// Recent mistakes, shown from the stored copy, so that they need no server and survive upgrades.

/** @param {string} href @param {string} title @param {string} detail */
function entry(href, title, detail) {
  return make("li", {}, make("a", { href }, make("b", {}, title), make("span", { className: "muted" }, detail)));
}

/** @param {Mistake} mistake @returns {View} */
function mistakeView({ card, responses, time }) {
  const form = cardForm(card, card.title);
  restore(form, responses);
  reveal(form, card);
  const retry = button("Try it again", () => show({ title: "Try it again", content: [liveCard(card)] }), "quiet");
  const another = button("Try a new variant", () => (location.hash = `#/practice/${card.type}`));
  return { title: "Your mistake", content: [muted(when(time)), form, actions(another, retry, shareButton(card))] };
}

/** @param {string[]} path one mistake's id, if any @returns {Promise<View>} */
async function mistakesView([id]) {
  const mistakes = (await stored("mistakes")).reverse();
  const chosen = mistakes.find((mistake) => mistake.id === id);
  if (chosen) return mistakeView(chosen);
  const entries = mistakes.map(({ id, card, time }) => entry(`#/mistakes/${encodeURIComponent(id)}`, card.title, when(time)));
  const about = entries.length ? `The latest ${KEPT.mistakes} are kept.` : "Questions that you get wrong will be kept here.";
  return { title: "Recent mistakes", content: [muted(about), make("ul", { className: "entries" }, ...entries)] };
}
