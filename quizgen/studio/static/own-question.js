// The editor of an own question: its live preview, its rows and parts, its images, and a draft that outlasts a reload.

const ownForm = /** @type {HTMLFormElement} */ (byId("own"));
const DRAFT_KEY = `draft ${location.pathname} ${ownForm.was.value}`;
const LOOK_AFTER_MS = 300;
let lookTimer = 0;
let lookTurn = 0;

/** @param {string | undefined} address @param {FormData} body */
async function postOwn(address, body) {
  const response = await ask(address ?? "", { method: "POST", body });
  return { isFine: response.ok, ...(await answerIn(response)) };
}

/** @param {string} name */
function ownFields(name) {
  return /** @type {HTMLTextAreaElement[]} */ ([...ownForm.querySelectorAll(`[name="${CSS.escape(name)}"]`)]);
}

/** A field that is still empty is no mistake yet, so the preview only says what is missing. */
async function lookAtOwn() {
  const turn = (lookTurn += 1);
  const answer = await postOwn(ownForm.dataset.look, new FormData(ownForm));
  if (turn !== lookTurn) return;
  clearErrors(ownForm);
  byId("own-next").hidden = answer.isFine;
  byId("own-next").textContent = answer.message ?? "";
  byId("own-cards").classList.toggle("outdated", !answer.isFine);
  if (answer.isFine) byId("own-cards").innerHTML = answer.html;
  else if (ownFields(answer.field ?? "").some(({ value }) => value) && !/options$|items$/.test(answer.field)) {
    showError(ownForm, answer);
  }
}

function ownChanged() {
  sessionStorage.setItem(DRAFT_KEY, JSON.stringify([...new FormData(ownForm)]));
  clearTimeout(lookTimer);
  lookTimer = setTimeout(() => lookAtOwn().catch(complainOf), LOOK_AFTER_MS);
}

/** @param {FormData} body @param {string} focused */
async function reshape(body, focused) {
  const answer = await postOwn(ownForm.dataset.fields, body);
  if (!answer.isFine) return complain(answer.message);
  const unfolded = [...ownForm.querySelectorAll("details[open]")].map((fold) => fold.getAttribute("data-fold"));
  byId("own-fields").innerHTML = answer.html;
  for (const fold of ownForm.querySelectorAll("details")) fold.open ||= unfolded.includes(fold.dataset.fold ?? "");
  ownFields(focused).at(-1)?.focus();
  ownChanged();
}

/** @param {HTMLInputElement} chooser */
async function addImage(chooser) {
  const [field] = ownFields(chooser.dataset.into ?? "");
  const body = new FormData();
  body.set("image", chooser.files?.[0] ?? "");
  chooser.value = "";
  const answer = await postOwn(ownForm.dataset.image, body);
  clearErrors(ownForm);
  if (!answer.isFine) return showError(ownForm, { message: answer.message, field: field.name });
  const start = field.selectionEnd || field.value.length;
  field.setRangeText(`${start ? "\n\n" : ""}${answer.markdown}\n\n`, start, start, "end");
  field.focus();
  ownChanged();
  await showPage();
}

function forgetDraft() {
  sessionStorage.removeItem(DRAFT_KEY);
  unsaved.clear();
}

/** A formula's result is not written out, so nothing else says how many decimals it has. @param {Event} event */
function askForDecimals(event) {
  const { name, value } = /** @type {HTMLInputElement} */ (event.target);
  if (!name.endsWith("-formula")) return;
  const [decimals] = ownFields(name.replace("formula", "decimals"));
  decimals.placeholder = value.trim() ? "Required, such as 2" : "As you wrote it";
}

ownForm.addEventListener("input", ownChanged);
ownForm.addEventListener("input", askForDecimals);

ownForm.addEventListener("change", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.dataset.into) inTurn(() => addImage(field));
  if ("reshapes" in field.dataset) inTurn(() => reshape(new FormData(ownForm), field.name));
});

ownForm.addEventListener("click", (event) => {
  const { dataset, id } = /** @type {HTMLElement} */ (event.target);
  if (id === "own-cancel") forgetDraft();
  if (!dataset.reshape) return;
  inTurn(() => {
    const body = new FormData(ownForm);
    body.set("reshape", dataset.reshape ?? "");
    return reshape(body, dataset.then ?? "");
  });
});

ownForm.addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(lookTimer);
  lookTurn += 1;
  const save = /** @type {HTMLButtonElement} */ (byId("own-save"));
  if (save.disabled) return;
  save.disabled = true; // or a double click would add the question twice
  inTurn(async () => {
    const answer = await postOwn(ownForm.getAttribute("action") ?? "", new FormData(ownForm)).catch((error) => {
      save.disabled = false;
      throw error;
    });
    if (answer.isFine) {
      forgetDraft();
      if (answer.said !== "Saved") alert(answer.said);
      return goTo(answer.go_to);
    }
    save.disabled = false;
    clearErrors(ownForm);
    showError(ownForm, answer);
    const [culprit] = ownFields(answer.field ?? "");
    culprit?.closest("details")?.setAttribute("open", "");
    culprit?.focus();
    await showPage(); // so that saving again is not refused for a change that was made elsewhere
  });
});

const ownDraft = sessionStorage.getItem(DRAFT_KEY);
if (ownDraft) {
  const body = new FormData();
  for (const [name, value] of JSON.parse(ownDraft)) body.append(name, value);
  inTurn(() => reshape(body, "text").then(() => say("This is what you had written and not yet saved.")));
} else if (ownForm.was.value) {
  lookAtOwn().catch(complainOf);
} else {
  ownFields("text")[0].focus();
}
