// What a page leaves for later (previews, points, the sample paper), and showing the chosen entry.

/** A piece of a page. A failure comes as a whole page, whose message is thrown. @param {string} address */
async function fragmentAt(address) {
  const response = await ask(address);
  const html = await response.text();
  if (response.ok) return html;
  const notice = parsePage(html).querySelector("main .notice");
  throw new Error(notice?.textContent ?? "The studio could not draw this. Its terminal says why.");
}

/** The copy that each preview shows. @type {WeakMap<Element, number>} */
const copiesShown = new WeakMap();
/** @type {WeakSet<Element>} */
const sentAtOnce = new WeakSet();
let isCounting = false;

/** @param {HTMLElement} preview @param {number} copy */
async function fillPreview(preview, copy) {
  copiesShown.set(preview, copy);
  const address = new URL(preview.dataset.preview ?? "", location.href);
  address.searchParams.set("copy", String(copy));
  preview.ariaBusy = "true";
  const html = await fragmentAt(address.href).catch(complainOf);
  if (copiesShown.get(preview) !== copy) return;
  preview.innerHTML = html ?? "";
  preview.ariaBusy = "false";
}

/** @param {string} address */
async function countPoints(address) {
  isCounting = true;
  const response = await ask(address).catch(complainOf);
  isCounting = false;
  if (response?.ok) inTurn(() => showPage());
}

let chosenBefore = "";

/** Brings a newly chosen row into view, and the top of its settings. */
function revealChosen() {
  const chosen = document.querySelector("#outline [aria-current]");
  const address = chosen?.getAttribute("href") ?? "";
  if (!chosen || address === chosenBefore) return;
  chosenBefore = address;
  if (byId("detail").getBoundingClientRect().top < 0) byId("detail").scrollIntoView();
  chosen.scrollIntoView({ block: "nearest" });
}

const openedBroken = Boolean(byId("broken"));

function catchUp() {
  // The page about a mistake in the file stands in for others, which have scripts of their own.
  if (openedBroken !== Boolean(byId("broken"))) return location.reload();
  revealChosen();
  const preview = /** @type {HTMLElement | null} */ (document.querySelector("[data-preview]"));
  if (preview && !copiesShown.has(preview)) fillPreview(preview, 1);
  const pending = byId("totals")?.dataset.pending;
  if (pending && !isCounting) countPoints(pending);
  const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form[data-at-once]"));
  if (form && !sentAtOnce.has(form)) {
    sentAtOnce.add(form);
    send(form);
  }
}

document.addEventListener("shown", catchUp);
catchUp();

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  // Chosen by keyboard, an entry's settings come next, and not the rest of the list.
  if (!event.detail && target.closest("#outline a[data-morph]")) inTurn(async () => byId("detail").focus());
  if (target.id !== "next-copy") return;
  const preview = /** @type {HTMLElement} */ (document.querySelector("[data-preview]"));
  fillPreview(preview, (copiesShown.get(preview) ?? 0) + 1);
});
