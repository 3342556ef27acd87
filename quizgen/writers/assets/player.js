// Marks one question's form and reveals its solution.

/**
 * @typedef {{scoring: Scoring, labels: Record<string, string>}} Settings
 * @typedef {{element: HTMLFieldSetElement, answer: Lettered | Numeric | {kind: "open"}, points: number}} Part
 */

/** @param {string} label @param {Record<string, number>} values */
function fillLabel(label, values) {
  return label.replace(/\{(\w+)\}/g, (whole, name) =>
    name in values ? String(Number(values[name].toFixed(2))).replace("-", "−") : whole,
  );
}

/** @param {HTMLFormElement} form @returns {Part[]} */
function partsOf(form) {
  return [...form.querySelectorAll("fieldset")].map((element) => ({
    element,
    answer: JSON.parse(element.dataset.answer ?? ""),
    points: Number(element.dataset.points),
  }));
}

/** The response in its typed spelling. @param {Part} part */
function responseOf({ element }) {
  const menus = [...element.querySelectorAll("select")];
  if (menus.some((menu) => menu.value)) return menus.map((menu) => menu.value || "?").join("");
  const given = [...element.querySelectorAll("input")].filter((input) => input.type === "text" || input.checked);
  return given.map((input) => input.value).join("");
}

/** Null if the response is unreadable. @param {Part} part @param {Scoring} scoring */
function scoreOf(part, scoring) {
  return part.answer.kind === "open" ? 0 : scorePart(scoring, part.answer, part.points, responseOf(part));
}

/** @param {Part} part @param {string} text @param {string} tone */
function say({ element }, text, tone) {
  const verdict = /** @type {HTMLElement} */ (element.querySelector(".verdict"));
  verdict.className = `verdict ${tone}`;
  verdict.replaceChildren(Object.assign(document.createElement("b"), { textContent: text }));
  return verdict;
}

/** The reasons in the worked solution that apply to this response. @param {Part} part @param {Element} worked */
function misconceptions(part, worked) {
  const { answer } = part;
  const response = responseOf(part);
  return [...worked.querySelectorAll("li")].filter(({ dataset: { letter, slip } }) => {
    if (answer.kind === "numeric" && slip) {
      return isNear(answer, readNumber(answer, response) ?? NaN, answer.slips[Number(slip)]);
    }
    return "key" in answer && letter && response.includes(letter) && !answer.key.includes(letter);
  });
}

/** @param {Part} part @param {number} score @param {Element} worked @param {Settings} settings */
function showVerdict(part, score, worked, { labels }) {
  const { answer, element, points } = part;
  const earned = fillLabel(labels.score, { score, points });
  if (answer.kind === "open") say(part, labels.by_hand, "neutral");
  else if (!responseOf(part).trim()) say(part, `${labels.unanswered}. ${earned}`, "neutral");
  else if (score === points) say(part, `${labels.right}. ${earned}`, "right");
  else {
    const verdict = say(part, `${score > 0 ? labels.partly_right : labels.wrong}. ${earned}`, score > 0 ? "partly" : "wrong");
    for (const reason of misconceptions(part, worked)) {
      verdict.appendChild(document.createElement("p")).append(...reason.cloneNode(true).childNodes);
    }
  }
  if ("key" in answer) markControls(element, answer.key, labels.missed);
  element.disabled = true;
}

/** @param {HTMLElement} element @param {string} key @param {string} missed */
function markControls(element, key, missed) {
  for (const input of element.querySelectorAll("input")) {
    const option = /** @type {HTMLElement} */ (input.parentElement);
    const belongs = key.includes(input.value);
    if (!belongs && !input.checked) continue;
    const [tone, sign] = !belongs ? ["wrong", "✗"] : input.checked ? ["right", "✓"] : ["missed", missed];
    option.classList.add(tone);
    option.dataset.sign = sign;
  }
  element.querySelectorAll("select").forEach((menu, place) => {
    const tone = menu.value === key[place] ? "right" : "wrong";
    const textContent = tone === "right" ? "✓" : `✗ → ${key[place]}`;
    menu.classList.add(tone);
    menu.after(Object.assign(document.createElement("b"), { className: `sign ${tone}`, textContent }));
  });
}

/**
 * Each part's points, or null if a response is unreadable, which asks again and costs nothing.
 * @param {HTMLFormElement} form @param {Settings} settings @returns {number[] | null}
 */
function readQuestion(form, { scoring, labels }) {
  const scores = partsOf(form).map((part) => {
    const { answer, element } = part;
    const score = scoreOf(part, scoring);
    const aboutNumber = MAYBE_THOUSANDS.test(responseOf(part).trim()) ? labels.unclear_comma : labels.unreadable_number;
    const complaint = answer.kind === "numeric" ? aboutNumber : labels[answer.kind];
    say(part, score === null ? complaint : "", "wrong");
    for (const control of element.querySelectorAll("input[type=text], select")) {
      control.setAttribute("aria-invalid", String(score === null));
    }
    return score;
  });
  return scores.every((score) => score !== null) ? scores : null;
}

/** @param {HTMLFormElement} form @param {number[]} scores @param {Settings} settings */
function revealQuestion(form, scores, settings) {
  const worked = form.querySelectorAll(".worked");
  partsOf(form).forEach((part, index) => showVerdict(part, scores[index], worked[index], settings));
  /** @type {HTMLElement} */ (form.querySelector("button")).hidden = true;
  /** @type {HTMLElement} */ (form.querySelector(".solution")).hidden = false;
  scrollWideContent(form);
}

/** Enter in one part must not hand in the parts after it. @param {HTMLFormElement} form */
function holdEnter(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
}

/** For when the control that had the focus is gone. @param {HTMLElement} element */
function focusOn(element) {
  element.tabIndex = -1;
  element.focus();
}

/** @param {ParentNode} root */
function focusUnreadable(root) {
  /** @type {HTMLElement | null} */ (root.querySelector("[aria-invalid=true]"))?.focus();
}

/** On a narrow screen, let what cannot wrap scroll by touch and by keyboard. @param {ParentNode} root */
function scrollWideContent(root) {
  for (const scroller of root.querySelectorAll(".wide")) scroller.replaceWith(...scroller.childNodes);
  for (const element of root.querySelectorAll("math, table, .panels")) {
    const card = element.closest(".question") ?? document.body;
    const edge = card.getBoundingClientRect().right - parseFloat(getComputedStyle(card).paddingRight);
    const { left, width } = element.getBoundingClientRect();
    if (left + Math.max(width, element.scrollWidth) <= edge + 1 || element.closest(".wide")) continue;
    const scroller = Object.assign(document.createElement("span"), { className: "wide", tabIndex: 0 });
    scroller.onscroll = () =>
      scroller.classList.toggle("ended", scroller.scrollLeft + scroller.clientWidth > scroller.scrollWidth - 4);
    element.replaceWith(scroller);
    scroller.append(element);
  }
}

function keepWideContentScrollable() {
  const update = () => scrollWideContent(document);
  update();
  document.fonts.addEventListener("loadingdone", update);
  addEventListener("resize", update);
}
