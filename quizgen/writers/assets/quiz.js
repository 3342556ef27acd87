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

  for (const form of forms) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (check([form])) focusOn(/** @type {HTMLElement} */ (form.querySelector(".solution h3")));
      else focusUnreadable(form);
    });
    holdEnter(form);
  }
  checkAll.addEventListener("click", () => {
    if (check(forms.filter((form) => !marked.has(form)))) focusOn(total);
    else focusUnreadable(document);
  });
  keepWideContentScrollable();
}

startQuiz();
