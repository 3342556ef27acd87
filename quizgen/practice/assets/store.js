// Progress in IndexedDB. Each record has an id of its own and no total is stored, so two tabs cannot undo each other.

/**
 * @typedef {{id: string, time: number, type: string, seed: number, credit: number}} Attempt
 * @typedef {{id: string, time: number, card: Card, responses: string[]}} Mistake
 * @typedef {{id: string, time: number, deadline: number, cards: Card[], responses: string[][], finished: boolean}} Mock
 * @typedef {{attempts: Attempt[], mistakes: Mistake[], mocks: Mock[]}} Progress
 */

const PROGRESS_FORMAT = 1;
const KEPT = { attempts: Infinity, mistakes: 50, mocks: 10 };
const STORES = /** @type {(keyof Progress)[]} */ (Object.keys(KEPT));

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open("quizgen", PROGRESS_FORMAT);
  request.onupgradeneeded = () => {
    for (const name of STORES) request.result.createObjectStore(name, { keyPath: "id" }).createIndex("time", "time");
  };
  return outcome(request);
}

/** @param {unknown} error */
function warnUnsaved(error) {
  const trouble = /** @type {HTMLElement} */ (document.getElementById("trouble"));
  trouble.textContent = `You can practise, but this browser is not saving your progress (${error}).`;
  trouble.hidden = false;
}

const database = openDatabase().catch(warnUnsaved);

/** Oldest first. @template {keyof Progress} Name @param {Name} name @returns {Promise<Progress[Name]>} */
async function stored(name) {
  const opened = await database;
  return opened ? outcome(opened.transaction(name).objectStore(name).index("time").getAll()) : [];
}

/** Saves all of the records or none, and says which. @param {Partial<Progress>} records @returns {Promise<boolean>} */
async function save(records) {
  const transaction = (await database)?.transaction(STORES, "readwrite");
  if (!transaction) return false;
  for (const name of STORES.filter((name) => records[name]?.length)) {
    const store = transaction.objectStore(name);
    for (const record of records[name] ?? []) {
      // A handed-in mock is final, whatever an older tab or file still holds.
      const existing = store.get(record.id);
      existing.onsuccess = () => existing.result?.finished || store.put(record);
    }
    store.count().onsuccess = () => dropOldest(store, KEPT[name]);
  }
  return new Promise((resolve) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => {
      warnUnsaved(transaction.error);
      resolve(false);
    };
  });
}

/** @param {IDBObjectStore} store @param {number} kept */
function dropOldest(store, kept) {
  if (kept === Infinity) return;
  const ids = store.index("time").getAllKeys();
  ids.onsuccess = () => ids.result.slice(0, -kept).forEach((id) => store.delete(id));
}

function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36)).join("");
}
