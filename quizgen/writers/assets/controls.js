// A question's controls: reading them, filling them in, and making them safe for fingers and keys.

/**
 * @typedef {{scoring: Scoring, labels: Record<string, string>}} Settings
 * @typedef {{element: HTMLFieldSetElement, answer: Lettered | Numeric | Table | {kind: "open", hasRubric?: boolean}, points: number}} Part
 */

// Two taps this close in time and place are one double tap.
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 24;
const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/** @param {string} text @param {() => unknown} action */
function button(text, action, className = "") {
  return make("button", { type: "button", className, onclick: () => action() }, text);
}

/** A path to lay over a panel, whose corners are at (0, 0) and `size`. @param {string} path @param {number[]} size */
function overlayOf(path, size) {
  const overlay = document.createElementNS(SVG, "svg");
  overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  overlay.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", path);
  return overlay;
}

/** An element that must be there. @param {ParentNode} root @param {string} selector */
function pick(root, selector) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

/** @param {string} label @param {Record<string, number | string>} values @param {{decimal_mark?: string}} labels */
function fillLabel(label, values, { decimal_mark = "." } = {}) {
  return label.replace(/\{(\w+)\}/g, (whole, name) => {
    const value = values[name] ?? whole;
    if (typeof value !== "number") return value;
    return String(Number(value.toFixed(2))).replace("-", "−").replace(".", decimal_mark);
  });
}

/** @param {HTMLFormElement} form @returns {Part[]} */
function partsOf(form) {
  return [...form.querySelectorAll("fieldset")].map((element) => ({
    element,
    answer: JSON.parse(element.dataset.answer ?? ""),
    points: Number(element.dataset.points),
  }));
}

/** @param {Part} part @returns {HTMLInputElement | HTMLTextAreaElement | null} */
function textFieldOf({ element }) {
  return element.querySelector("input[type=text], textarea");
}

/** @param {Part} part @returns {HTMLInputElement[]} */
function cellsOf({ element, answer }) {
  return answer.kind === "table" ? [...element.querySelectorAll("input")] : [];
}

/** The response as it would be typed from paper. @param {Part} part */
function responseOf(part) {
  const cells = cellsOf(part).map(({ value }) => value.replaceAll(BETWEEN_CELLS, ":"));
  if (cells.length) return cells.some(Boolean) ? cells.join(BETWEEN_CELLS) : "";
  const field = textFieldOf(part);
  if (field) return field.value;
  const menus = [...part.element.querySelectorAll("select")];
  if (menus.some((menu) => menu.value)) return menus.map((menu) => menu.value || EMPTY_PLACE).join("");
  const ticked = [...part.element.querySelectorAll("input")].filter((input) => input.checked);
  return ticked.map((input) => input.value).join("");
}

/** @param {HTMLFormElement} form */
function responsesOf(form) {
  return partsOf(form).map(responseOf);
}

/** @param {Part} part @param {string} response */
function fillIn(part, response) {
  if (responseOf(part) === response) return; // which leaves the caret where it is
  const field = textFieldOf(part);
  const cells = cellsOf(part);
  if (cells.length) cells.forEach((cell, place) => (cell.value = response.split(BETWEEN_CELLS)[place] ?? ""));
  else if (field) field.value = response;
  else for (const input of part.element.querySelectorAll("input")) input.checked = response.includes(input.value);
  part.element.querySelectorAll("select").forEach((menu, place) => {
    menu.value = /[A-Z]/.test(response[place] ?? "") ? response[place] : "";
  });
  part.element.dispatchEvent(new Event("filled", { bubbles: true }));
}

/** @param {HTMLFormElement} form @param {string[]} responses */
function restore(form, responses) {
  partsOf(form).forEach((part, index) => fillIn(part, responses[index] ?? ""));
}

/** Enter goes on to the next unanswered part, and checks only when none is left. @param {HTMLFormElement} form */
function guideEnter(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    const here = event.target.closest("fieldset");
    if (!here) return;
    event.preventDefault();
    const parts = partsOf(form);
    const place = parts.findIndex(({ element }) => element === here);
    const cells = cellsOf(parts[place]);
    const nextCell = cells[cells.indexOf(event.target) + 1];
    if (nextCell) return nextCell.focus();
    const others = [...parts.slice(place + 1), ...parts.slice(0, place)];
    const unanswered = others.find((part) => !responseOf(part).trim() && !part.element.querySelector(".pad"));
    if (unanswered) pick(unanswered.element, "input, select, textarea").focus();
    else form.requestSubmit();
  });
}

/** A button changes the page, so the second tap of a double tap would land on whatever takes its place. */
function ignoreSecondTaps() {
  /** @type {MouseEvent | null} */
  let first = null;
  /** @param {MouseEvent} tap */
  function isSecond(tap) {
    if (!first || tap.timeStamp - first.timeStamp > DOUBLE_TAP_MS) return false;
    return Math.hypot(tap.clientX - first.clientX, tap.clientY - first.clientY) < DOUBLE_TAP_PIXELS;
  }
  /** @param {MouseEvent} tap */
  function filter(tap) {
    if (!tap.detail) return; // from a key or a screen reader
    if (isSecond(tap)) {
      tap.preventDefault();
      tap.stopPropagation();
    } else if (tap.type === "click") {
      first = /** @type {Element} */ (tap.target).closest("button, a") ? tap : null;
    }
  }
  addEventListener("mousedown", filter, true); // which opens a menu and moves the focus
  addEventListener("click", filter, true);
}

/** For when the control that had the focus is gone. @param {HTMLElement} element */
function focusOn(element) {
  element.tabIndex = -1;
  element.focus();
}
