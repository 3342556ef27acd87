// Shows the view that the address names.

/** `state` is kept with the page's history entry, so that a reload or Back brings it up again.
 * @typedef {{title: string, content: Node[], state?: Sitting}} View */

/** @type {Map<string, (path: string[]) => Promise<View>>} */
const VIEWS = new Map(Object.entries({ practice: drillView, question: sharedView, mock: mockView, mistakes: mistakesView }));

/** @param {View} view */
function show({ title, content, state }, fromTheTop = true) {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const heading = make("h1", {}, title);
  document.title = title;
  main.replaceChildren(heading, ...content);
  main.inert = false;
  if (state) history.replaceState(state, "");
  scrollWideContent(main);
  if (!fromTheTop) return;
  scrollTo(0, 0);
  focusOn(heading);
}

let latestVisit = 0;

async function route() {
  const visit = ++latestVisit;
  const [, name = "", ...path] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  /** @type {View} */
  let view;
  try {
    view = await (VIEWS.get(name)?.(path.map(decodeURIComponent)) ?? homeView());
  } catch (error) {
    view = { title: "That did not work", content: [notice(/** @type {Error} */ (error).message), actions(button("Try again", route))] };
  }
  if (visit === latestVisit) show(view);
}

/** The same address, as a new step in the history. @param {Sitting | null} state */
function advance(state = null) {
  /** @type {HTMLElement} */ (document.querySelector("main")).inert = true;
  history.pushState(state, "");
  route();
}

addEventListener("popstate", route);
keepWideContentScrollable();
route();
