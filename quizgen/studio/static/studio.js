// What every other script uses: asking the studio in turn, and telling the user what came of it.

const SAID_FOR_MS = 4000;
const ABSENT = "The studio does not answer, so that was not saved.";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Fields that hold what no file does yet. @type {Set<Element>} */
const unsaved = new Set();
/** Those of them that the studio refused, and what to say if one leaves the page. @type {Map<Element, string>} */
const refused = new Map();
/** Each action must know what the one before it did to the files. */
let queue = Promise.resolve();
let waiting = 0;
let saidTimer = 0;

/** @param {() => Promise<void>} task */
function inTurn(task) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue.then(task).catch(complainOf).finally(() => {
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
  return queue;
}

/** @param {unknown} error */
function complainOf(error) {
  complain(error instanceof TypeError ? ABSENT : String(/** @type {Error} */ (error).message));
}

/** @param {string} message */
function complain(message) {
  byId("trouble").textContent = message;
  byId("trouble").hidden = !message;
}

/** @param {string} message */
function say(message) {
  byId("said").textContent = message;
  clearTimeout(saidTimer);
  saidTimer = setTimeout(() => (byId("said").textContent = ""), SAID_FOR_MS);
}

/** @param {string} address @param {RequestInit} settings */
async function ask(address, settings = {}) {
  const response = await fetch(address, { ...settings, headers: { "X-Revisions": byId("page").dataset.revisions ?? "" } });
  if (response.status === 403) throw new Error(ABSENT);
  return response;
}

/** That to an action. @param {Response} response */
function answerIn(response) {
  return response.json().catch(() => ({ message: "The studio failed. Its terminal says why." }));
}

/** @param {HTMLFormElement} form */
function clearErrors(form) {
  for (const error of form.querySelectorAll(".field-error")) error.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-errormessage");
  }
}

/** @param {HTMLFormElement} form @param {{message: string, field: string}} problem */
function showError(form, { message, field }) {
  const culprit = form.querySelector(`[name="${CSS.escape(field)}"]:not([type=hidden])`);
  if (!culprit) return complain(message);
  const error = Object.assign(document.createElement("span"), { className: "field-error", role: "alert" });
  error.id = `error-${crypto.randomUUID()}`;
  error.textContent = message;
  culprit.setAttribute("aria-invalid", "true");
  culprit.setAttribute("aria-errormessage", error.id);
  unsaved.add(culprit);
  (culprit.closest("label") ?? culprit).after(error);
}

/** A refusal at its field goes with that field. This one stays until it is dismissed. */
function reportDropped() {
  for (const [field, words] of refused) {
    if (unsaved.has(field) && field.isConnected) continue;
    refused.delete(field);
    byId("dropped-fields").append(Object.assign(document.createElement("p"), { textContent: words }));
    byId("dropped").hidden = false;
  }
}

byId("dismiss-dropped").addEventListener("click", () => {
  byId("dropped-fields").replaceChildren();
  byId("dropped").hidden = true;
});
