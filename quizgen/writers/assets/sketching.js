// Drawing on a figure. The strokes are the part's response, as an SVG path in a hidden field.

const PAD_UNITS = 1000;
const SHORTEST_STEP = 6; // in those units

/** Shows the strokes over a panel. @param {Element} panel @param {string} path */
function showStrokes(panel, path) {
  panel.querySelector(".strokes")?.remove();
  const overlay = overlayOf(path, [PAD_UNITS, PAD_UNITS]);
  overlay.setAttribute("preserveAspectRatio", "none");
  panel.append(make("span", { className: "strokes", ariaHidden: "true" }, overlay));
}

/** @param {Part} part @param {HTMLElement} panel @param {Settings["labels"]} labels */
function enableSketching(part, panel, labels) {
  const field = /** @type {HTMLTextAreaElement} */ (textFieldOf(part));
  /** @type {number[] | null} */
  let last = null;
  const show = () => showStrokes(panel, field.value);
  const save = () => field.dispatchEvent(new Event("input", { bubbles: true }));

  /** @param {PointerEvent} event */
  function placeOf({ clientX, clientY }) {
    const { left, top, width, height } = panel.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.round(PAD_UNITS * share));
  }
  panel.onpointerdown = (event) => {
    if (part.element.disabled) return;
    event.preventDefault();
    panel.setPointerCapture(event.pointerId);
    last = placeOf(event);
    field.value += `M${last.join(" ")}h0`;
    show();
  };
  panel.onpointermove = (event) => {
    const place = placeOf(event);
    if (!last || Math.hypot(place[0] - last[0], place[1] - last[1]) < SHORTEST_STEP) return;
    last = place;
    field.value += `L${place.join(" ")}`;
    show();
  };
  panel.onlostpointercapture = () => {
    last = null;
    save();
  };
  function undo() {
    field.value = field.value.replace(/M[^M]*$/, "");
    show();
    save();
  }
  part.element.addEventListener("filled", show);
  field.after(make("p", { className: "drawing muted" }, labels.draw_here, " ", button(labels.undo_stroke, undo, "quiet")));
}
