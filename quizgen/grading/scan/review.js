// The review page: collects the instructor's decisions, and saves them as a file for `quizgen scan`.

const FILE_NAME = "decisions.json";
const form = document.forms[0];
const inputs = [...form.querySelectorAll("input")];
const entries = inputs.filter((input) => input.type === "text");
const dismissals = inputs.filter((input) => input.type === "checkbox");

/** @param {string} text */
function say(text) {
  const progress = document.getElementById("progress");
  if (progress) progress.textContent = text;
}

function showProgress() {
  const done = entries.filter((entry) => entry.value && entry.validity.valid);
  say(entries.length ? `${done.length} of ${entries.length} entered` : "");
}

/** @param {HTMLInputElement} entry */
function storageKey(entry) {
  return `quizgen review ${entry.dataset.page} ${entry.dataset.column} ${entry.dataset.query}`;
}

/** What is typed outlives a reload. @param {HTMLInputElement} entry */
function keep(entry) {
  showProgress();
  localStorage.setItem(storageKey(entry), entry.value);
}

/** @param {HTMLInputElement} entry */
function takeGuess(entry) {
  entry.value = entry.dataset.guess ?? "";
  keep(entry);
}

/** @param {HTMLInputElement} entry */
function goOn(entry) {
  if (!entry.value) takeGuess(entry);
  if (!entry.reportValidity()) return;
  const next = entries[entries.indexOf(entry) + 1] ?? form.querySelector("[type=submit]");
  next.focus();
  next.closest(".cell")?.scrollIntoView({ block: "center" });
}

function save() {
  const decisions = entries
    .filter((entry) => entry.value)
    .map((entry) => ({
      page_id: entry.dataset.page,
      column: entry.dataset.column,
      answer: entry.value,
      query: Number(entry.dataset.query),
    }));
  const dismissed = dismissals.filter((box) => box.checked).map((box) => box.dataset.page);
  const content = JSON.stringify({ format: Number(form.dataset.format), decisions, dismissed }, null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.download = FILE_NAME;
  link.click();
  say(`Saved among your downloads. Now run: quizgen scan FOLDER ${FILE_NAME}`);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
for (const entry of entries) {
  entry.addEventListener("input", () => keep(entry));
  entry.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    goOn(entry);
  });
  entry.parentElement?.querySelector(".guess")?.addEventListener("click", () => takeGuess(entry));
}
for (const button of form.querySelectorAll(".all-guesses")) {
  const own = entries.filter((entry) => entry.closest("section") === button.closest("section"));
  button.addEventListener("click", () => own.filter((entry) => !entry.value).forEach(takeGuess));
}
for (const entry of entries) entry.value = localStorage.getItem(storageKey(entry)) ?? "";
showProgress();

export {};
