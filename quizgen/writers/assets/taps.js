// Answering by tapping a figure. A tap only sets a part's own controls, which keys and screen readers use directly.

/**
 * @typedef {Part & {answer: Lettered, on: "panels" | "marks", names: string[], letter: string}} Tappable
 * @typedef {{size: [number, number], spots: Record<string, [number, number][]>}} Targets
 */

const REACH_PIXELS = 26; // a little over half a fingertip
const PHONE_PIXELS = 375;

/** @param {HTMLFormElement} form @returns {Tappable[]} */
function tappableParts(form) {
  return partsOf(form).flatMap((part, index) => {
    const { taps } = part.element.dataset;
    return taps ? [{ ...part, ...JSON.parse(taps), letter: String.fromCharCode(97 + index) }] : [];
  });
}

/** @param {HTMLElement} panel @returns {Targets} */
function targetsOf(panel) {
  return JSON.parse(panel.dataset.targets ?? '{"size": [1, 1], "spots": {}}');
}

/** The letter of the option that is drawn at this place, if any. @param {Tappable} part @param {MouseEvent} event */
function optionAt(part, event) {
  /** @type {HTMLElement | null} */
  const panel = /** @type {Element} */ (event.target).closest(".panel");
  if (!panel) return undefined;
  if (part.on === "panels") return part.answer.letters[part.names.indexOf(panel.dataset.name ?? "")];

  const { size, spots } = targetsOf(panel);
  const box = panel.getBoundingClientRect();
  const scale = box.width / size[0];
  const distances = part.names.map((name) => {
    const toSpots = (spots[name] ?? []).map(([x, y]) =>
      Math.hypot(box.left + x * scale - event.clientX, box.top + y * scale - event.clientY),
    );
    return Math.min(...toSpots);
  });
  const nearest = Math.min(...distances);
  return nearest <= REACH_PIXELS ? part.answer.letters[distances.indexOf(nearest)] : undefined;
}

/** Ticks or unticks. With menus, it fills the first empty place, or takes the letter back.
 * @param {Tappable} part @param {string} letter */
function tapOption({ element, answer }, letter) {
  const menus = [...element.querySelectorAll("select")];
  if (!menus.length) return pick(element, `input[value=${letter}]`).click();

  const empty = menus.find((menu) => !menu.value);
  const holder = menus.findLast((menu) => menu.value === letter);
  const lettersMustRepeat = menus.length > answer.letters.length;
  const menu = holder && !(empty && lettersMustRepeat) ? holder : empty;
  if (!menu) return;
  menu.value = menu === holder ? "" : letter;
  menu.dispatchEvent(new Event("input", { bubbles: true }));
}

/** What a menu stands for: a matching's item, or an ordering's rank. @param {Tappable} part @param {number} place */
function placeName({ element, answer }, place) {
  const item = element.querySelectorAll(".pairs .entry > :last-child")[place];
  return answer.kind === "matching" ? item.cloneNode(true) : String(place + 1);
}

/** Draws the part's answer on the figure. @param {Tappable} part @param {HTMLElement} panel */
function showChoices(part, panel) {
  for (const old of panel.querySelectorAll(".choice")) old.remove();
  const response = [...responseOf(part)];
  const hasPlaces = part.element.querySelector("select");
  const { size, spots } = targetsOf(panel);

  part.names.forEach((name, option) => {
    const places = response.flatMap((letter, place) => (letter === part.answer.letters[option] ? [place] : []));
    if (!places.length) return;
    const tags = places.map((place) => make("span", {}, hasPlaces ? placeName(part, place) : "●"));
    if (part.on === "panels" && name === panel.dataset.name) {
      panel.append(make("span", { className: "choice frame", ariaHidden: "true" }, ...tags));
    } else if (part.on === "marks" && name in spots) {
      const dots = spots[name].map(([x, y]) => `M${x} ${y}h0`).join("");
      panel.append(make("span", { className: "choice", ariaHidden: "true" }, overlayOf(dots, size)));
    }
  });
}

/** What the next tap will do. @param {Tappable} part @param {Settings["labels"]} labels */
function tapPrompt(part, labels) {
  const menus = [...part.element.querySelectorAll("select")];
  if (!menus.length) return [labels.tap];
  const place = menus.findIndex((menu) => !menu.value);
  if (place < 0) return [labels.tap_again];
  const isOrdering = part.answer.kind === "ordering";
  const item = isOrdering ? pick(part.element, ".entry > span").cloneNode(true) : placeName(part, place);
  const [before, after = ""] = (isOrdering ? labels.tap_order : labels.tap_next).split("{item}");
  return [before, make("b", {}, item), after];
}

/** @param {HTMLFormElement} form @param {Settings["labels"]} labels */
function enableTaps(form, labels) {
  const parts = tappableParts(form);
  if (!parts.length) return;
  const figure = pick(form, ".statement .panels");
  let active = parts[0];

  const prompt = make("span");
  const switches = parts.map((part) => button(`(${part.letter})`, () => show(part), "quiet"));
  const chooser = parts.length > 1 ? [make("span", { className: "switches" }, labels.tap_part, ...switches)] : [];
  figure.parentElement?.after(make("div", { className: "tapping muted" }, ...chooser, prompt));

  function show(part = active) {
    active = part;
    prompt.replaceChildren(...tapPrompt(part, labels));
    switches.forEach((control, index) => (control.ariaPressed = String(parts[index] === part)));
    for (const panel of figure.querySelectorAll(".panel")) showChoices(part, /** @type {HTMLElement} */ (panel));
  }
  /** @param {MouseEvent} event */
  const optionUnder = (event) => (active.element.disabled ? undefined : optionAt(active, event));

  figure.onpointermove = (event) => figure.classList.toggle("on-target", Boolean(optionUnder(event)));
  // A double tap must not take its own answer back.
  let last = { letter: "", time: -Infinity };
  figure.onclick = (event) => {
    const letter = optionUnder(event);
    if (!letter || (letter === last.letter && event.timeStamp - last.time < DOUBLE_TAP_MS)) return;
    last = { letter, time: event.timeStamp };
    tapOption(active, letter);
  };
  for (const part of parts) {
    part.element.addEventListener("focusin", () => show(part));
    part.element.addEventListener("input", () => show(part));
    part.element.addEventListener("filled", () => show());
  }
  show();
}

/** A phone may shrink a figure below its printed size to keep the panels together. This offers it larger.
 * @param {Element} figure @param {string} label */
function offerEnlarging(figure, label) {
  const panels = pick(figure, ".panels");
  const sizes = pick(panels, "*").style;
  const onAPhone = (PHONE_PIXELS * parseFloat(sizes.getPropertyValue("--phone"))) / 100;
  if (!(onAPhone < parseFloat(sizes.getPropertyValue("--printed")))) return;
  function resize() {
    const isLarge = figure.classList.toggle("large");
    toggle.ariaPressed = String(isLarge);
    panels.tabIndex = isLarge ? 0 : -1; // so that keys can scroll it
  }
  const toggle = button(label, resize, "quiet enlarge");
  toggle.ariaPressed = "false";
  (figure.querySelector("figcaption") ?? figure).append(toggle);
}
