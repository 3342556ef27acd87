// One question on the page: its form, its marking, and what is stored about the answer.

/** @param {Card} card @param {string} heading */
function cardForm(card, heading) {
  const form = make("form", { className: "question", noValidate: true, ariaLabel: heading });
  form.append(make("div", { className: "heading" }, make("h2", {}, heading)), sanitised(card.html));
  form.onsubmit = (event) => event.preventDefault();
  holdEnter(form);
  return form;
}

/** @param {HTMLFormElement} form */
function responsesOf(form) {
  return partsOf(form).map(responseOf);
}

/** @param {HTMLFormElement} form @param {string[]} responses */
function restore(form, responses = []) {
  partsOf(form).forEach(({ element }, index) => {
    const response = responses[index] ?? "";
    element.querySelectorAll("select").forEach((menu, place) => (menu.value = (response[place] ?? "").replace("?", "")));
    for (const input of element.querySelectorAll("input")) {
      if (input.type === "text") input.value = response;
      else input.checked = response.includes(input.value);
    }
  });
}

/** Points for each part as it stands; what cannot be read earns none. @param {HTMLFormElement} form */
function scoresOf(form) {
  return partsOf(form).map((part) => scoreOf(part, catalogue.settings.scoring) ?? 0);
}

/** @param {HTMLFormElement} form */
function pointsOf(form) {
  return sum(partsOf(form).map(({ points }) => points));
}

/** @param {HTMLFormElement} form @param {Card} card */
function reveal(form, card) {
  revealQuestion(form, scoresOf(form), catalogue.settings);
  form.querySelector(".hint")?.remove();
  if (card.explorable) form.querySelector(".solution")?.before(explorer(card));
}

/** @param {HTMLFormElement} form @param {Card} card @param {string} id @returns {Progress} */
function recordsOf(form, card, id) {
  const time = Date.now();
  const credit = Math.min(1, sum(scoresOf(form)) / pointsOf(form));
  const mistakes = credit < 1 ? [{ id, time, card, responses: responsesOf(form) }] : [];
  return { attempts: [{ id, time, type: card.type, seed: card.seed, credit }], mistakes, mocks: [] };
}

/** @param {Card} card */
function shareButton(card) {
  const link = new URL(`#/question/${card.type}/${card.seed}/${card.check}`, location.href).href;
  const field = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "Link to this question" });
  const caption = make("span", { className: "muted", role: "status" });
  const box = make("label", { className: "share" }, caption, field);
  const share = button(
    "Share",
    async () => {
      const reach = location.protocol === "file:" ? " (it works on this computer only)" : "";
      caption.textContent = `Link to this exact question${reach}:`;
      share.parentElement?.append(box);
      field.focus();
      field.select();
      // Where the clipboard is closed to pages, the selected field serves instead.
      await navigator.clipboard?.writeText(link).then(() => (caption.textContent = `Link copied${reach}:`), () => {});
    },
    "quiet",
  );
  return share;
}

/** @typedef {{card: Card, responses?: string[], checked?: boolean, repeat?: boolean}} Sitting */

/**
 * A question that is marked and stored when the student checks it.
 * @param {Sitting} sitting @param {(form: HTMLFormElement) => unknown} onMarked
 */
function liveCard(sitting, onMarked = () => {}) {
  const { card } = sitting;
  const form = cardForm(card, card.title);
  /** @param {boolean} checked */
  const remember = (checked) => history.replaceState({ ...sitting, responses: responsesOf(form), checked }, "");
  function showMarks() {
    onMarked(form);
    reveal(form, card);
  }
  restore(form, sitting.responses);
  if (sitting.checked) showMarks();
  form.oninput = (event) => /** @type {Element} */ (event.target).closest("fieldset") && remember(false);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!readQuestion(form, catalogue.settings)) return focusUnreadable(form);
    const saved = save(recordsOf(form, card, newId()));
    remember(true);
    showMarks();
    focusOn(/** @type {HTMLElement} */ (form.querySelector(".verdict")));
    form.dataset.saved = String(await saved);
  };
  return form;
}
