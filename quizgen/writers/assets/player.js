// Ties a question's form to the store, marks it and reveals its solution.

/** Null if the response is unreadable.
 * @param {Part} part @param {string} response @param {Scoring} scoring @param {Written} [written] */
function scoreOf({ answer, points }, response, scoring, written) {
  return answer.kind === "open" ? 0 : scorePart(scoring, answer, points, response, written);
}

/** @param {HTMLFormElement} form @param {string[]} responses @returns {Written} */
function numbersWritten(form, responses) {
  const numbers = partsOf(form).flatMap(({ answer }, index) => numbersIn(answer, responses[index] ?? ""));
  return Object.fromEntries(numbers.map((number) => [number[0].address, number]));
}

/** Points for each part; what cannot be read earns none.
 * @param {HTMLFormElement} form @param {string[]} responses @param {Scoring} scoring */
function scoresOf(form, responses, scoring) {
  const written = numbersWritten(form, responses);
  return partsOf(form).map((part, index) => scoreOf(part, responses[index] ?? "", scoring, written) ?? 0);
}

/** The points that the page can award. @param {HTMLFormElement} form */
function pointsOf(form) {
  return sum(partsOf(form).map(({ answer, points }) => (answer.kind === "open" ? 0 : points)));
}

/** @param {string[]} responses */
function isBlank(responses) {
  return !responses.join("").trim();
}

/** @param {Part} part */
function isHalfFilled(part) {
  const filled = cellsOf(part).map(({ value }) => Boolean(value.trim()));
  if (filled.length) return filled.includes(true) && filled.includes(false);
  return !textFieldOf(part) && responseOf(part).includes(EMPTY_PLACE);
}

/** How many parts are blank or half filled. @param {HTMLFormElement[]} forms */
function countUnfinished(forms) {
  return forms.flatMap(partsOf).filter((part) => !responseOf(part).trim() || isHalfFilled(part)).length;
}

/** @param {Part} part @param {string} text @param {string} tone */
function say({ element }, text, tone) {
  const verdict = pick(element, ".verdict");
  verdict.className = `verdict ${tone}`;
  verdict.replaceChildren(...(text ? [make("b", {}, text)] : []));
  return verdict;
}

/** What is wrong with a response: the reasons from the worked solution that it matches, or a reversed order.
 * @param {Part} part @param {string} response @param {Element} worked @param {Settings["labels"]} labels */
function reasonsFor({ answer }, response, worked, labels) {
  if (answer.kind === "ordering" && response === [...answer.key].reverse().join("")) {
    return [make("li", {}, labels.reversed_order)];
  }
  return [...worked.querySelectorAll("li")].filter(({ dataset: { letter, slip, cells } }) => {
    if (cells) {
      const wrong = cells.split(BETWEEN_CELLS).map(Number);
      return numbersIn(answer, response).every(([cell, text], place) => isNear(cell, readNumber(cell, text) ?? NaN, wrong[place]));
    }
    if (answer.kind === "numeric" && slip) {
      return isNear(answer, readNumber(answer, response) ?? NaN, answer.slips[Number(slip)]);
    }
    return "key" in answer && letter && response.includes(letter) && !answer.key.includes(letter);
  });
}

/** A slip or a reversed order names what the student did. An option's reason may only state a fact against it.
 * @param {HTMLElement} reason */
function namesMistake(reason) {
  return !reason.dataset.letter;
}

/** Why a response cannot be read. @param {Part} part @param {string} response @param {Settings["labels"]} labels */
function complaintAbout({ answer }, response, labels) {
  const numbers = numbersIn(answer, response);
  if (!numbers.length) return labels[answer.kind];
  return numbers.some(([number, text]) => mayHaveThousands(number, text.trim())) ? labels.unclear_comma : labels.unreadable_number;
}

/** The labels that tell of follow-through in this part.
 * @param {Part} part @param {string} response @param {Scoring} scoring @param {Written} written */
function rulingsOn({ answer }, response, scoring, written) {
  const rulings = numbersIn(answer, response).map(([number, text]) => followThrough(scoring, number, text, written).ruling);
  return [...new Set(rulings.filter(Boolean))];
}

/** @param {Part} part @param {string} response @param {Element} worked @param {Settings} settings @param {Written} written */
function showVerdict(part, response, worked, { labels, scoring }, written) {
  const { answer, points } = part;
  const score = scoreOf(part, response, scoring, written);
  const earned = fillLabel(labels.score, { score: score ?? 0, points }, labels);
  if (answer.kind === "open") return say(part, answer.hasRubric ? labels.compare : labels.by_hand, "neutral");
  if (!response.trim()) return say(part, `${labels.unanswered}. ${earned}`, "neutral");
  const rulings = rulingsOn(part, response, scoring, written);
  if (rulings.length) {
    const verdict = say(part, earned, score ? "partly" : "wrong");
    return verdict.append(...rulings.map((ruling) => make("p", {}, labels[ruling])));
  }
  if (score === points) return say(part, `${labels.right}. ${earned}`, "right");
  if (score === null) {
    return say(part, `${labels.wrong}. ${earned}`, "wrong").append(make("p", {}, complaintAbout(part, response, labels)));
  }

  const isPartly = score > 0;
  const verdict = say(part, `${isPartly ? labels.partly_right : labels.wrong}. ${earned}`, isPartly ? "partly" : "wrong");
  const reasons = reasonsFor(part, response, worked, labels);
  if (!reasons.length) return;
  const heading = make("p", { className: "muted" }, reasons.every(namesMistake) ? labels.misconception : labels.why_wrong);
  const copies = reasons.map((item) => make("p", {}, ...item.cloneNode(true).childNodes));
  verdict.append(make("div", { className: "misconception" }, heading, ...copies));
}

/** @param {HTMLElement} element @param {string} key @param {string} missed */
function markControls(element, key, missed) {
  for (const input of element.querySelectorAll("input")) {
    const option = /** @type {HTMLElement} */ (input.parentElement);
    const belongs = key.includes(input.value);
    if (!belongs && !input.checked) continue;
    let tone = "wrong";
    if (belongs) tone = input.checked ? "right" : "missed";
    option.classList.add(tone);
    option.dataset.sign = { right: "✓", wrong: "✗", missed }[tone];
  }
  element.querySelectorAll("select").forEach((menu, place) => {
    const tone = menu.value === key[place] ? "right" : "wrong";
    menu.classList.add(tone);
    menu.after(make("b", { className: `sign ${tone}` }, tone === "right" ? "✓" : `✗ → ${key[place]}`));
  });
}

/** @param {Part} part @param {string} response */
function markCells(part, response) {
  const numbers = numbersIn(part.answer, response);
  cellsOf(part).forEach((cell, place) => {
    const isRight = Boolean(credit(...numbers[place]));
    cell.after(make("b", { className: `sign ${isRight ? "right" : "wrong"}` }, isRight ? "✓" : "✗"));
  });
}

/** @param {HTMLFormElement} form @param {string[]} responses @param {Settings} settings */
function revealQuestion(form, responses, settings) {
  restore(form, responses);
  const worked = form.querySelectorAll(".worked");
  partsOf(form).forEach((part, index) => {
    complain(part, "");
    showVerdict(part, responses[index] ?? "", worked[index], settings, numbersWritten(form, responses));
    markCells(part, responses[index] ?? "");
    if (part.element.querySelector(".pad")) showStrokes(pick(worked[index], ".panel"), responses[index] ?? "");
    if ("key" in part.answer) markControls(part.element, part.answer.key, settings.labels.missed);
    part.element.disabled = true;
  });
  for (const spent of form.querySelectorAll(":scope > button, .hint, .tapping, .drawing")) spent.remove();
  form.classList.add("marked");
  pick(form, ".solution").hidden = false;
  fitWideContent(form);
}

/** Shows what is wrong with a part's entry, or with no text, that nothing is. @param {Part} part @param {string} text */
function complain(part, text) {
  say(part, text, "wrong");
  for (const control of part.element.querySelectorAll("input[type=text], select")) control.ariaInvalid = String(Boolean(text));
}

/** An unreadable response asks again and costs nothing. @param {HTMLFormElement[]} forms @param {Settings} settings */
function areReadable(forms, { scoring, labels }) {
  const unreadable = forms.flatMap(partsOf).filter((part) => scoreOf(part, responseOf(part), scoring) === null);
  for (const part of unreadable) complain(part, complaintAbout(part, responseOf(part), labels));
  if (unreadable.length) pick(unreadable[0].element, "input, select").focus();
  return !unreadable.length;
}

/** Makes a form ready to be looked at and answered. @param {HTMLFormElement} form @param {Settings} settings */
function prepare(form, { labels }) {
  form.onsubmit = (event) => event.preventDefault();
  guideEnter(form);
  enableTaps(form, labels);
  for (const part of partsOf(form)) {
    if (part.element.querySelector(".pad")) enableSketching(part, pick(part.element, ".panel"), labels);
  }
  for (const figure of form.querySelectorAll(":not(.pad) > figure:has(.panel)")) offerEnlarging(figure, labels.enlarge);
}

/**
 * Stores each part as it is entered, and shows whatever the store holds, from this tab or another.
 * @param {HTMLFormElement} form @param {string} sitting @param {(result: Attempt) => void} onResult is called once
 */
function keepInStore(form, sitting, onResult) {
  const parts = partsOf(form);
  parts.forEach((part, index) => {
    part.element.addEventListener("input", () => {
      complain(part, "");
      store.set("answers", `${sitting}/${index}`, responseOf(part));
    });
  });
  let isOver = false;
  function show() {
    if (isOver) return;
    const result = resultOf(sitting);
    if (!result) return restore(form, answersOf(sitting, parts.length));
    isOver = true;
    onResult(result);
  }
  store.watchers.push(show);
  show();
}

/**
 * Makes the Check button call `check`, after asking back once if the answer looks unfinished.
 * @param {HTMLFormElement} form @param {Settings} settings @param {() => void} check
 */
function onCheck(form, settings, check) {
  const { labels } = settings;
  const checkButton = pick(form, ":scope > button");
  const anyway = button(labels.check_anyway, () => areReadable([form], settings) && check(), "quiet");
  form.addEventListener("input", () => {
    anyway.remove();
    for (const part of partsOf(form)) if (part.element.querySelector(".verdict.neutral")) say(part, "", "");
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    if (form.classList.contains("marked") || !areReadable([form], settings)) return;
    const parts = partsOf(form);
    const halfFilled = parts.filter(isHalfFilled);
    const isUntouched = isBlank(responsesOf(form));
    if (!isUntouched && !halfFilled.length) return check();
    for (const part of halfFilled) say(part, labels.half_entered, "neutral");
    if (isUntouched) say(parts[parts.length - 1], labels.nothing_entered, "neutral");
    checkButton.after(anyway);
  };
}

/** Tells the student if the browser will not store. @param {Settings} settings */
function reportTrouble({ labels }) {
  store.onTrouble = () => Object.assign(pick(document, "#trouble"), { textContent: labels.not_saved, hidden: false });
}
