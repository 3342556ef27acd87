// Sends forms, and shows their errors at their fields. Ctrl+Z presses Undo.
//
//   <form method="post">            is sent without leaving the page, which is then shown afresh
//   <form ... data-autosave>        is also sent whenever one of its fields changes
//   <form method="get" data-live>   shows its result as you type, as a search does
//   data-selects                    on a field: what is typed replaces what it holds

const AFTER_TYPING_MS = 150;
const LONGEST_QUOTE = 200;

let typingTimer = 0;

/** `changed` is the field that set it off. @param {HTMLFormElement} form @param {HTMLElement | null} button @param {string} changed */
function send(form, button = null, changed = "") {
  // Taken now, since the page may be shown afresh before this action's turn.
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const body = new FormData(form, button);
  body.set("changed", changed);
  const sent = new Map([...form.elements].map((field) => [field, valueOf(field)]));
  return inTurn(async () => {
    ahead = null;
    const response = await ask(address, { method: "POST", body });
    const answer = await answerIn(response);
    clearErrors(form);
    complain("");
    for (const field of sent.keys()) refused.delete(field);
    const problem = { message: answer.message, field: answer.field || changed };
    if (!response.ok) noteRefusal(form, problem, changed);
    if (response.status === 409) return showPage().then(() => complain(answer.message));
    if (!response.ok) return showError(form, problem);
    for (const [field, value] of sent) if (valueOf(field) === value) unsaved.delete(field);
    for (const file of form.querySelectorAll("input[type=file]")) /** @type {HTMLInputElement} */ (file).value = "";
    say(answer.said);
    await (answer.go_to ? goTo(answer.go_to, answer.page) : showPage(location.href, !changed));
  });
}

/** @param {HTMLFormElement} form @param {{message: string, field: string}} problem @param {string} changed */
function noteRefusal(form, problem, changed) {
  const named = (/** @type {string} */ name) => form.querySelector(`[name="${CSS.escape(name)}"]:not([type=hidden], [type=file])`);
  const field = /** @type {HTMLInputElement | null} */ (named(problem.field) ?? named(changed));
  if (!field || !(changed || field.value)) return;
  const label = labelOf(field);
  const typed = field.matches("textarea, [type=text]") ? field.value.slice(0, LONGEST_QUOTE) : "";
  const what = typed ? `“${typed}”` : "Your change";
  unsaved.add(field);
  refused.set(field, `${what}${label && ` under “${label}”`} was not saved. ${problem.message}`);
  reportDropped(); // the field may have left the page while it waited for its turn
}

/** Without the hint or the options that a label may hold. @param {HTMLInputElement} field */
function labelOf(field) {
  const texts = [...(field.labels?.[0]?.childNodes ?? [])].filter((node) => node instanceof Text);
  return texts.map((text) => text.data).join("").trim();
}

/** @param {Element} field */
function valueOf(field) {
  const { value, checked } = /** @type {HTMLInputElement} */ (field);
  return `${value} ${checked}`;
}

/** @param {HTMLFormElement} form */
function search(form) {
  const address = new URL(form.getAttribute("action") ?? location.href, location.href);
  address.search = String(new URLSearchParams(/** @type {any} */ (new FormData(form))));
  history.replaceState(null, "", address);
  inTurn(() => showPage());
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const isAction = form.getAttribute("method") === "post";
  if (event.defaultPrevented || !(isAction || "live" in form.dataset)) return;
  event.preventDefault();
  if (isAction) send(form, event.submitter);
  else search(form);
});

document.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  const { form } = field;
  if (!form || field.type === "file") return;
  unsaved.add(field);
  if (!("live" in form.dataset)) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => search(form), AFTER_TYPING_MS);
});

document.addEventListener("change", (event) => {
  const { form, name } = /** @type {HTMLInputElement} */ (event.target);
  if (form && "autosave" in form.dataset) send(form, null, name);
});

document.addEventListener("focusin", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.matches("[data-selects]")) field.select();
});

/** Whether Ctrl+Z belongs to this field. @param {Element | null} field */
function hasTypingToUndo(field) {
  // Undo cannot be redone, so one press too many in a long text must not reach it.
  if (field instanceof HTMLTextAreaElement) return unsaved.has(field);
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.form?.matches("[role=search], [data-live]")) return field.value !== "";
  return unsaved.has(field) && field.value !== field.defaultValue;
}

document.addEventListener("keydown", async (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key?.toLowerCase() === "z";
  if (!isUndo || hasTypingToUndo(document.activeElement)) return;
  event.preventDefault();
  if (event.repeat) return;
  while (waiting) await queue; // until the button names the latest action
  byId("undo").querySelector("button")?.click();
});

// Only now, so that the first field is selected too.
moveFocus();
