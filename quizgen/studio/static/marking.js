// The keys of the step Mark. Each goes to the paper that it was meant for, or else to none, and then the page says so.
//
//   data-keys="doubt"     what the page is for: doubt, written, typing, or end
//   data-key="1 Enter"    these keys press this button or link, or go to this field
//   data-moves-on         on a form: sending it leads to another paper
//   data-in-turn          on fields that Enter and the arrows go through
//   data-lists="address"  on a search form: the page that lists what fits
//
// While the page is on its way to another paper, keys are held, and are pressed in order once it is there.

// Nobody can have judged a picture in less, so a quicker Enter is a key that bounced.
const TIME_TO_SEE_MS = 200;
const NOT_SEEN = "That Enter came before this doubt was on the screen, so it confirmed nothing.";
const KEYS_DROPPED = "The keys that you pressed after that were not used. Check the page before you go on.";
const SAVED_BY_FIELD = "form.marks, [data-keys=typing] [data-autosave]";
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "NumLock", "Dead"];

/** @type {KeyboardEvent[]} */
const heldKeys = [];
let isHolding = false;
let isLeavingField = false;
let shownPaper = { id: "", since: 0 };
let listingTimer = 0;

function keyedPart() {
  return /** @type {HTMLElement | null} */ (document.querySelector("[data-keys]"));
}

function focusedField() {
  const field = document.activeElement;
  return field instanceof HTMLInputElement && field.type === "text" ? field : null;
}

/** @param {string} key */
function elementOn(key) {
  const name = key.length === 1 ? key.toLowerCase() : key;
  const keyed = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-key]")]);
  return keyed.find((element) => element.dataset.key?.split(" ").includes(name));
}

/** Holds keys until all that has been sent is answered. If any of it was refused, they were meant for another page. */
async function holdKeys() {
  if (isHolding) return;
  isHolding = true;
  while (waiting) await queue;
  isHolding = false;
  const refused = /** @type {HTMLInputElement | null} */ (document.querySelector("[aria-invalid]"));
  refused?.focus();
  refused?.select();
  if (refused || !byId("trouble").hidden) return dropHeldKeys();
  while (heldKeys.length && !isHolding) {
    const held = /** @type {KeyboardEvent} */ (heldKeys.shift());
    if (!pressKey(held.key, held.timeStamp) && !typeHeldKey(held.key)) {
      heldKeys.unshift(held);
      dropHeldKeys();
    }
  }
}

function dropHeldKeys() {
  if (heldKeys.splice(0).length) complain(`${byId("trouble").textContent} ${KEYS_DROPPED}`.trim());
}

/** Does what the browser would have done. Unlike setting the value, this counts as typing. @param {string} key */
function typeHeldKey(key) {
  const field = focusedField();
  if (!field) return false;
  if (key.length === 1) return document.execCommand("insertText", false, key);
  if (key === "Backspace") document.execCommand("delete");
  if (key === "Enter") field.form?.requestSubmit();
  return key === "Backspace" || key === "Enter";
}

/** Returns whether the key has a meaning of its own here. @param {string} key @param {number} pressedAt */
function pressKey(key, pressedAt) {
  const purpose = keyedPart()?.dataset.keys;
  const field = focusedField();
  if (purpose === "typing") return pressWhileTyping(key, field);
  if (purpose === "doubt" && key === "Enter") return confirmDoubt(field, pressedAt);
  if (purpose === "written" && field) return pressInMarkField(key, field);
  // On a button or a link, Enter means that one.
  if (key === "Enter" && document.activeElement?.closest("a, button:not([aria-pressed])")) return false;
  return useElement(elementOn(key));
}

/** @param {HTMLElement | undefined} element */
function useElement(element) {
  if (element instanceof HTMLInputElement) element.focus();
  else element?.click();
  return Boolean(element);
}

/** @param {HTMLInputElement | null} field @param {number} pressedAt */
function confirmDoubt(field, pressedAt) {
  if (!field) return false;
  if (unsaved.has(field) || pressedAt - shownPaper.since > TIME_TO_SEE_MS) {
    field.form?.requestSubmit();
  } else {
    complain(NOT_SEEN);
    dropHeldKeys();
  }
  return true;
}

/** @param {string} key @param {HTMLInputElement} field */
function pressInMarkField(key, field) {
  const form = /** @type {HTMLFormElement} */ (field.form);
  const isEdited = [...form.elements].some((each) => unsaved.has(each));
  if (key === "Escape") {
    form.focus();
    return true;
  }
  if (key === "Enter" && isEdited) {
    // Leaving the field would save it by itself, as a second action.
    isLeavingField = true;
    form.focus();
    isLeavingField = false;
    form.requestSubmit(/** @type {HTMLElement} */ (form.querySelector("[name=go]")));
    return true;
  }
  const element = isCommandIn(field, key, isEdited) ? elementOn(key) : undefined;
  if (element && element !== field) form.focus();
  return useElement(element);
}

/** @param {HTMLInputElement} field @param {string} key @param {boolean} isEdited */
function isCommandIn(field, key, isEdited) {
  if (field.name !== "points") return /^(Enter|Page)/.test(key);
  // Points have no letters and no sign, so those keys keep their meaning there.
  if (key.length === 1) return /[a-z-]/i.test(key);
  return !(key.startsWith("Arrow") && isEdited);
}

/** @param {string} key @param {HTMLInputElement | null} field */
function pressWhileTyping(key, field) {
  const fields = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("[data-in-turn]")]);
  const index = field ? fields.indexOf(field) : -1;
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
  if (index < 0 || !step) return false;
  if (key === "Enter" && index === fields.length - 1) {
    byId("finish").focus();
    byId("finish").click();
  }
  fields[index + step]?.focus();
  return true;
}

document.addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || !event.key || MODIFIERS.includes(event.key)) return;
  // A key that is held down must not run through the class.
  const isText = focusedField() && !/^(Enter|Page|ArrowUp|ArrowDown)/.test(event.key);
  if (event.repeat && !isText && (event.key === "Enter" || elementOn(event.key))) return event.preventDefault();
  if (isHolding) heldKeys.push(event);
  if (isHolding || pressKey(event.key, event.timeStamp)) event.preventDefault();
});

// These come after the listeners of forms.js and showing.js, which have by then sent the form or followed the link.
document.addEventListener("submit", (event) => {
  clearTimeout(listingTimer);
  const form = /** @type {Element} */ (event.target);
  // So that what comes back is selected, even in the field that had the focus.
  if (form.matches("#undo")) focusedField()?.blur();
  if (form.matches("[data-moves-on], .marks, #undo")) holdKeys();
});

document.addEventListener("click", (event) => {
  if (!event.defaultPrevented || !(/** @type {Element} */ (event.target).closest("a[data-morph]"))) return;
  complain("");
  holdKeys();
});

// A link must not lead away from a mark that has been refused, or from one that may yet be.
document.addEventListener(
  "click",
  (event) => {
    const link = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("a[data-morph]"));
    const form = /** @type {HTMLFormElement | null} */ (document.querySelector(SAVED_BY_FIELD));
    const isUnsaved = () => [...unsaved].some((field) => form?.contains(field));
    if (!link || !form || !isUnsaved()) return;
    event.preventDefault();
    event.stopPropagation();
    const address = link.getAttribute("href") ?? "";
    send(form);
    inTurn(async () => (isUnsaved() ? complain("That is not saved yet, so the page stays here.") : goTo(address)));
    holdKeys();
  },
  { capture: true },
);

document.addEventListener("change", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.type === "file") say("Copying the files…");
  if (field.form?.matches(".marks") && !isLeavingField) send(field.form, null, field.name);
});

// While a field is typed in, its hidden twin keeps what it held before, so that another tab's change to it is noticed.
for (const type of ["input", "change", "focusout"]) {
  document.addEventListener(type, (event) => {
    const { form, name } = /** @type {HTMLInputElement} */ (event.target);
    const twin = /** @type {Element | null | undefined} */ (form?.elements.namedItem(`shown_${name}`));
    twin?.toggleAttribute("data-keep", type === "input");
  });
}

// The search lists as you type, and Enter opens the one paper that fits.
document.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (!field.form?.dataset.lists) return;
  const address = new URL(field.form.dataset.lists, location.href);
  address.searchParams.set("q", field.value);
  clearErrors(field.form);
  clearTimeout(listingTimer);
  listingTimer = setTimeout(() => {
    history.replaceState(null, "", address);
    inTurn(async () => {
      await showPage();
      // The address now holds it, so leaving the page loses nothing.
      if (field.value === address.searchParams.get("q")) unsaved.delete(field);
    });
  }, AFTER_TYPING_MS);
});

function noteShownPaper() {
  const part = keyedPart();
  if ((part?.id ?? "") === shownPaper.id) return;
  shownPaper = { id: part?.id ?? "", since: performance.now() };
  scrollTo(0, 0);
}

document.addEventListener("shown", noteShownPaper);
noteShownPaper();
