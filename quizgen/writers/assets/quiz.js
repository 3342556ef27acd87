// The quiz page: check one question or all, and keep the running score.

function startQuiz() {
  /** @type {Settings} */
  const settings = JSON.parse(document.querySelector("main")?.dataset.settings ?? "");
  const forms = [...document.forms];
  const total = /** @type {HTMLElement} */ (document.getElementById("score"));
  const checkAll = /** @type {HTMLElement} */ (document.getElementById("check-all"));
  const points = sum(forms.flatMap(partsOf).map((part) => (part.answer.kind === "open" ? 0 : part.points)));
  /** @type {Map<HTMLFormElement, number[]>} */
  const marked = new Map();

  /** Reveals all of `open`, or none while any response is unreadable. @param {HTMLFormElement[]} open */
  function check(open) {
    const results = open.map((form) => readQuestion(form, settings));
    if (!results.every((scores) => scores !== null)) return false;
    open.forEach((form, index) => {
      marked.set(form, results[index]);
      revealQuestion(form, results[index], settings);
    });
    const score = scoreTotal(settings.scoring, [...marked.values()]);
    total.textContent = fillLabel(settings.labels.score, { score, points });
    checkAll.hidden = marked.size === forms.length;
    return true;
  }

  /** The button that had the focus is gone, so move it to the result. @param {HTMLElement} result */
  function focusOn(result) {
    result.tabIndex = -1;
    result.focus();
  }

  for (const form of forms) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (check([form])) focusOn(/** @type {HTMLElement} */ (form.querySelector(".solution h3")));
      else focusUnreadable(form);
    });
    // Enter in one part must not hand in the parts after it.
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
    });
  }
  checkAll.addEventListener("click", () => {
    if (check(forms.filter((form) => !marked.has(form)))) focusOn(total);
    else focusUnreadable(document);
  });
  scrollWideContent(document);
  document.fonts.ready.then(() => scrollWideContent(document));
  addEventListener("resize", () => scrollWideContent(document));
}

startQuiz();
