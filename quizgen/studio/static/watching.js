// Keeps the page the same as the files, shows how far a job has come, and says when the studio has stopped.

const WATCH_EVERY_MS = 1500;
const WATCH_A_JOB_EVERY_MS = 300;

/** @typedef {{title: string, words: string, done: number, total: number}} RunningJob */

/** @param {RunningJob} job */
function showProgress({ words, done, total }) {
  byId("activity").textContent = words;
  const bar = /** @type {HTMLProgressElement} */ (byId("job").querySelector("progress"));
  if (done < total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

/** @param {{is_stale: boolean, job: RunningJob | null}} status */
async function followStatus({ is_stale, job }) {
  // What is being typed was begun from the old file. Saving it is refused once, so that it overwrites nothing unseen.
  const isTyping = [...unsaved].some((field) => field.closest("form[method=post]"));
  const isAnotherJob = job?.title !== byId("job")?.dataset.title;
  if ((is_stale && !isTyping) || isAnotherJob) await inTurn(() => showPage());
  else if (job) showProgress(job);
}

async function watch() {
  if (!waiting && !document.hidden) {
    // A studio that was started again on the same port refuses this tab's address, which fails here too.
    const response = await ask(byId("page").dataset.status ?? "").catch(() => null);
    byId("stopped").hidden = Boolean(response);
    const status = await response?.json().catch(() => null);
    if (status && !waiting) await followStatus(status);
  }
  setTimeout(watch, byId("job") ? WATCH_A_JOB_EVERY_MS : WATCH_EVERY_MS);
}

// A link would only trade this page, and what was typed into it, for the browser's error page.
/** @param {MouseEvent} event */
function stayWhileStopped(event) {
  if (byId("stopped").hidden || !(/** @type {Element} */ (event.target).closest("a[href]"))) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", stayWhileStopped, { capture: true });
setTimeout(watch, WATCH_A_JOB_EVERY_MS);
