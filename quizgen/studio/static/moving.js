// Moves the exam's entries, by keyboard and by dragging.

/** Each press waits for the list that the one before it left. */
let moves = Promise.resolve();

document.addEventListener("keydown", (event) => {
  const direction = { ArrowUp: "up", ArrowDown: "down" }[event.key];
  if (!direction || !event.altKey || !(/** @type {Element} */ (event.target).matches("#outline *, #detail"))) return;
  event.preventDefault();
  moves = moves.then(async () => {
    await queue;
    const row = document.activeElement?.closest("#outline a[data-morph]:not([aria-current])");
    if (row) await inTurn(() => goTo(row.getAttribute("href") ?? ""));
    const button = /** @type {HTMLButtonElement} */ (byId(`move-${direction}`));
    if (button.form && !button.disabled) await send(button.form, button);
    /** @type {HTMLElement | null} */ (document.querySelector("#outline [aria-current]"))?.focus();
  });
});

/** @type {HTMLElement | null} */
let dragged = null;

/** The row under the pointer, and where the dragged entry would go. @param {DragEvent} event */
function dropPlace(event) {
  const row = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest?.("#outline [data-group]"));
  if (!row || !dragged) return null;
  const { top, height } = row.getBoundingClientRect();
  const isBelow = event.clientY > top + height / 2;
  const group = Number(row.dataset.group);
  if (!row.dataset.index) {
    const above = byId(`group-${group - 1}`).childElementCount;
    return isBelow ? { row, isBelow, group, index: 0 } : { row, isBelow, group: group - 1, index: above };
  }
  const index = Number(row.dataset.index) + Number(isBelow);
  const leavesAGap = Number(dragged.dataset.group) === group && Number(dragged.dataset.index) < index;
  return { row, isBelow, group, index: index - Number(leavesAGap) };
}

function clearDropMark() {
  document.querySelector("[data-drop]")?.removeAttribute("data-drop");
}

document.addEventListener("dragstart", (event) => {
  dragged = /** @type {Element} */ (event.target).closest?.("[data-move]") ?? null;
  if (dragged && event.dataTransfer) event.dataTransfer.setDragImage(dragged, 20, 20);
});

document.addEventListener("dragover", (event) => {
  clearDropMark();
  const place = dropPlace(event);
  if (!place) return;
  event.preventDefault();
  place.row.dataset.drop = place.isBelow ? "below" : "above";
});

document.addEventListener("drop", (event) => {
  const place = dropPlace(event);
  if (!place || !dragged) return;
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (byId("dragging"));
  form.setAttribute("action", dragged.dataset.move ?? "");
  form.group.value = place.group;
  form.index.value = place.index;
  send(form);
});

document.addEventListener("dragend", () => {
  dragged = null;
  clearDropMark();
});
