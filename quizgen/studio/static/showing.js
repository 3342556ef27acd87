// Shows a page afresh, or leads to another, by morphing it into the one on screen.
//
//   <a data-morph>                  is followed without loading the page anew
//   <a data-morph data-ahead>       its page and pictures are fetched while this one is being read
//   data-keep                       on an element with an id: showing the page afresh leaves it alone
//   data-focus                      takes the focus after an action or a link
//
// The document gets the event "shown" each time.

const AFTER_PAINTING_MS = 100;

let aheadTimer = 0;
/** It is for the page on screen, and goes with it. @type {{address: string, page: Promise<Document | null>} | null} */
let ahead = null;

/** @param {string} html */
function parsePage(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** @param {string} address */
async function fetchPage(address) {
  return parsePage(await (await ask(address)).text());
}

/** Not at once, since that would take the processor from painting this page. */
function lookAhead() {
  ahead = null;
  clearTimeout(aheadTimer);
  aheadTimer = setTimeout(() => {
    const link = /** @type {HTMLAnchorElement | null} */ (document.querySelector("a[data-ahead]"));
    if (!link || waiting) return;
    ahead = { address: link.href, page: fetchPage(link.href).then(loadPictures, () => null) };
  }, AFTER_PAINTING_MS);
}

/** @param {Document} page */
function loadPictures(page) {
  for (const image of page.images) new Image().src = image.getAttribute("src") ?? "";
  return page;
}

/** Only if it was made from the same files as the page on screen. @param {string} address */
async function pageFromAhead(address) {
  const page = ahead?.address === address ? await ahead.page : null;
  return page?.getElementById("page")?.dataset.revisions === byId("page").dataset.revisions ? page : null;
}

function moveFocus() {
  /** @type {HTMLElement | null} */ (document.querySelector("[data-focus]"))?.focus();
}

/** @param {string} address @param {boolean} movesFocus @param {Document | null} ready */
async function showPage(address = location.href, movesFocus = false, ready = null) {
  const fresh = ready ?? (await fetchPage(address));
  const page = fresh.getElementById("page");
  if (!page) throw new Error("The studio could not make this page. Its terminal says why.");
  const callbacks = {
    beforeNodeMorphed: (/** @type {Element} */ old) => !unsaved.has(old) && !old.hasAttribute?.("data-keep"),
    beforeNodeRemoved: (/** @type {Element} */ old) => !old.classList?.contains("field-error"),
    // Whatever the user has unfolded stays so.
    beforeAttributeUpdated: (/** @type {string} */ name, /** @type {Element} */ old) => name !== "open" || !old.id,
  };
  Idiomorph.morph(byId("page"), page, { callbacks });
  document.title = fresh.title;
  for (const field of unsaved) if (!field.isConnected) unsaved.delete(field);
  reportDropped();
  if (movesFocus) moveFocus();
  lookAhead();
  document.dispatchEvent(new Event("shown"));
}

/** Another step has scripts of its own, and so is loaded anew. @param {string} address @param {string} html */
async function goTo(address, html = "") {
  const target = new URL(address, location.href);
  if (target.pathname !== location.pathname) return location.assign(target);
  unsaved.clear();
  for (const form of document.forms) clearErrors(form);
  history.pushState(null, "", target);
  await showPage(target.href, true, html ? parsePage(html) : await pageFromAhead(target.href));
}

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[data-morph]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = link.getAttribute("href") ?? "";
  inTurn(() => goTo(address));
});

addEventListener("popstate", () => {
  unsaved.clear();
  inTurn(() => showPage());
});

lookAhead();
