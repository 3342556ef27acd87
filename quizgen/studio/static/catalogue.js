// The catalogue's preview.

const lookAt = /** @type {HTMLDialogElement} */ (byId("look"));
/** What the preview shows, and a count by which a slow answer knows that it is outdated. */
const looking = { address: "", form: "", turn: 0 };

/** The variant that is likely to be wanted next is drawn ahead. @type {{key: string, html: Promise<string>} | null} */
let drawnAhead = null;
let hoverTimer = 0;
const HOVER_MS = 120;
const READING_MS = 300;

/** @param {string} path @param {string} form */
function drawAhead(path, form) {
  const key = `${path} ${form}`;
  if (drawnAhead?.key !== key) {
    const address = new URL(path, location.href);
    address.search = String(new URLSearchParams({ form, variant: String(1 + Math.floor(Math.random() * 1e8)) }));
    drawnAhead = { key, html: fragmentAt(address.href) };
    drawnAhead.html.catch(() => null); // it is reported if it is shown
  }
  return drawnAhead.html;
}

async function showVariant() {
  const turn = (looking.turn += 1);
  const coming = drawAhead(looking.address, looking.form);
  drawnAhead = null;
  lookAt.ariaBusy = "true";
  try {
    const html = await coming;
    if (turn !== looking.turn) return;
    const focused = lookAt.querySelector("select:focus")?.id ?? "look-again";
    const wasComparing = Boolean(lookAt.querySelector("#look-examples[open]"));
    lookAt.innerHTML = html;
    byId("look-examples")?.toggleAttribute("open", wasComparing);
    byId(focused).focus();
    setTimeout(() => lookAt.open && turn === looking.turn && drawAhead(looking.address, looking.form), READING_MS);
  } catch (error) {
    lookAt.close();
    complainOf(error);
  }
  lookAt.ariaBusy = "false";
}

/** @param {HTMLElement} face */
function openPreview(face) {
  Object.assign(looking, { address: face.dataset.look, form: "" });
  lookAt.innerHTML = byId("look-waiting").innerHTML;
  byId("look-title").textContent = face.querySelector("b")?.textContent ?? "";
  showVariant();
  lookAt.showModal();
}

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const face = /** @type {HTMLElement | null} */ (target.closest(".face"));
  if (face) openPreview(face);
  else if (target.id === "look-again") showVariant();
  else if (target.id === "look-close" || target === lookAt) lookAt.close();
});

document.addEventListener("pointerover", (event) => {
  const face = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest(".face"));
  clearTimeout(hoverTimer);
  if (face) hoverTimer = setTimeout(() => lookAt.open || drawAhead(face.dataset.look ?? "", ""), HOVER_MS);
});

// The exam's settings may have changed.
document.addEventListener("shown", () => (drawnAhead = null));

lookAt.addEventListener("change", (event) => {
  const select = /** @type {HTMLSelectElement} */ (event.target);
  if (select.id !== "look-form") return;
  looking.form = select.value;
  showVariant();
});

// What the studio says of the action would be hidden behind the preview.
lookAt.addEventListener("submit", () => lookAt.close());

// A failure shows with the first preview.
fetch(byId("tiles").dataset.warm ?? "").catch(() => null);
