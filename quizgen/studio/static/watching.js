// Keeps the page the same as the files, and shows how far a job has come.

const WATCH_EVERY_MS = 1500;
const WATCH_A_JOB_EVERY_MS = 300;

/** @param {{activity: string, done: number, total: number}} job */
function showProgress({ activity, done, total }) {
  byId("activity").textContent = total > 1 ? `${activity}: ${done} of ${total}` : activity;
  if (total > 1) Object.assign(byId("job").querySelector("progress") ?? {}, { max: total, value: done });
}

async function watch() {
  if (!waiting && !document.hidden) {
    const status = await ask(byId("page").dataset.status ?? "").then((response) => response.json(), () => null);
    const isRunning = status?.job?.state === "running";
    // What is being typed was begun from the old file. Saving it is refused once, so that it overwrites nothing unseen.
    const isTyping = [...unsaved].some((field) => field.closest("form[method=post]"));
    if (status && !waiting && ((status.is_stale && !isTyping) || isRunning !== Boolean(byId("job")))) {
      await inTurn(() => showPage());
    }
    if (isRunning && byId("job")) showProgress(status.job);
  }
  setTimeout(watch, byId("job") ? WATCH_A_JOB_EVERY_MS : WATCH_EVERY_MS);
}

setTimeout(watch, WATCH_A_JOB_EVERY_MS);
