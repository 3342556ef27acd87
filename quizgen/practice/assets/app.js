// Shows the view that the address names.

/**
 * `state` is kept with the page's history entry, and `address` replaces the one that led to the view.
 * @typedef {{title: string, content: Node[], state?: object, address?: string, onShown?: () => void}} View
 */

/** @type {Map<string, (path: string[]) => Promise<View>>} */
const VIEWS = new Map(
  Object.entries({ "": homeView, topic: topicView, practice: drillView, question: sharedView, mock: mockView, mistakes: mistakesView }),
);
/** @type {[string, keyof typeof TEXTS][]} */
const TABS = [["", "home"], ["practice", "practise"], ["mock", "mock"], ["mistakes", "mistakes"]];
const LOADING_AFTER_MS = 300; // anything quicker would only flicker
const SLOW_AFTER_MS = 5000;

const mainElement = pick(document, "main");
let latestVisit = 0;

/** @param {View} view @param {boolean} fromTheTop */
function show({ title, content, state, address, onShown }, fromTheTop) {
  const heading = make("h1", {}, title);
  document.title = title;
  mainElement.replaceChildren(heading, ...content);
  mainElement.inert = false;
  if (state || address) history.replaceState(state ?? null, "", address);
  fitWideContent(mainElement);
  if (fromTheTop) {
    scrollTo(0, 0);
    focusOn(heading);
  }
  onShown?.();
}

/** @param {string} name @param {string[]} path @returns {Promise<View>} */
async function viewOf(name, path) {
  try {
    await started;
    await handInOverdueMocks();
    const view = VIEWS.get(name);
    if (!view) throw new Error(text("noSuchPage"));
    return await view(path.filter(Boolean).map(decodeURIComponent));
  } catch (error) {
    const problem = error instanceof URIError ? notice(text("linkDamaged")) : errorNotice(error);
    return { title: text("failed"), content: [problem, actions(button(text("tryAgain"), route))] };
  }
}

async function route(fromTheTop = true) {
  const visit = ++latestVisit;
  const [, name = "", ...path] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === addressOf(name) ? "page" : null;
  }
  store.watchers = [];
  mainElement.inert = true;

  const busy = pick(document, "#busy");
  const isLatest = () => visit === latestVisit;
  const timers = [
    setTimeout(() => isLatest() && (busy.textContent = text("loading")), LOADING_AFTER_MS),
    setTimeout(() => isLatest() && (busy.textContent = text("slow")), SLOW_AFTER_MS),
  ];
  const view = await viewOf(name, path);
  timers.forEach(clearTimeout);
  if (!isLatest()) return;
  busy.textContent = "";
  show(view, fromTheTop);
}

/** The same address, as a new step in the history. @param {object} state */
function advance(state) {
  history.pushState(state, "");
  route();
}

async function start() {
  document.documentElement.lang = LANGUAGE;
  const navigation = pick(document, "nav");
  navigation.ariaLabel = text("navigation");
  navigation.append(...TABS.map(([name, label]) => make("a", { href: addressOf(name) }, text(label))));
  ignoreSecondTaps();
  keepWideContentFitted();
  reportTrouble(catalogue.settings);
  await store.open(STORE_PREFIX + THIS_ADDRESS);
  await adoptOldProgress().catch(store.onTrouble);
}

const started = start();
addEventListener("popstate", () => route());
route();
