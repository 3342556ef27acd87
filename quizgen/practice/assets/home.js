// The first page: topics with their mastery, and moving progress between browsers.

const TOPICS = [...new Set(catalogue.types.map(({ topic }) => topic))].sort((a, b) => a.localeCompare(b));
const TICKED = "quizgen topics";

/** A browser may refuse storage, and then the ticks last as long as the page. @param {() => string | null | void} use */
function withStorage(use) {
  try {
    return use() ?? "";
  } catch {
    return "";
  }
}

const tickedBefore = withStorage(() => localStorage.getItem(TICKED)).split("\n");
const chosenTopics = new Set(TOPICS.filter((topic) => tickedBefore.includes(topic)));

/** Every type as a link, for a student who knows what needs work. @param {Map<string, Standing>} known */
function typeList(known) {
  const lists = TOPICS.flatMap((topic) => {
    const entries = typesOf([topic]).map(({ id, title, minutes }) => {
      const standing = known.get(id);
      return entry(`#/practice/${id}`, title, `${standing ? `mastery ${percent(standing.mastery)}` : "not tried"} · ${minutes} min`);
    });
    return [make("h3", {}, topic), entryList(entries)];
  });
  return make("details", { className: "types" }, make("summary", {}, "Or choose one type of question"), ...lists);
}

/** @param {string} topic @param {Map<string, Standing>} known @param {() => void} onChange */
function topicTile(topic, known, onChange) {
  const types = typesOf([topic]);
  const tried = types.filter(({ id }) => known.has(id)).length;
  const mastery = percent(sum(types.map(({ id }) => known.get(id)?.mastery ?? 0)) / types.length);
  const box = make("input", { type: "checkbox", checked: chosenTopics.has(topic) });
  box.onchange = () => {
    if (box.checked) chosenTopics.add(topic);
    else chosenTopics.delete(topic);
    withStorage(() => localStorage.setItem(TICKED, [...chosenTopics].join("\n")));
    onChange();
  };
  const bar = make("span");
  bar.style.width = mastery;
  return make(
    "label",
    { className: "topic" },
    box,
    make("b", {}, topic),
    make("span", { className: "muted" }, mastery),
    make("span", { className: "gauge" }, bar),
    make("small", { className: "muted" }, `${tried} of ${counted(types.length, "type")} tried`),
  );
}

/** @param {string} message */
function transferControls(message) {
  const status = make("div", { role: "status" }, message);
  const picker = make("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = async () => {
    try {
      const count = await importProgress(/** @type {FileList} */ (picker.files)[0]);
      show(await homeView(count ? `Imported ${counted(count, "answer")}.` : "That file holds no answers that are not here already."), false);
      focusOn(/** @type {HTMLElement} */ (document.querySelector("main > [role=status]")));
    } catch (error) {
      status.replaceChildren(notice(/** @type {Error} */ (error).message));
      picker.value = "";
    }
  };
  return [
    make("h2", {}, "Your progress"),
    muted("It stays in this browser. Export it to keep a copy; an import adds to what is here."),
    actions(button("Export", exportProgress, "quiet"), button("Import", () => picker.click(), "quiet"), picker),
    status,
  ];
}

/** @returns {Promise<View>} */
async function homeView(message = "") {
  const attempts = await stored("attempts");
  const known = standings(attempts);
  const start = button("", () => (location.hash = ["#/practice", ...[...chosenTopics].map(encodeURIComponent)].join("/")));
  function relabel() {
    start.textContent = chosenTopics.size ? `Practise ${counted(chosenTopics.size, "topic")}` : "Choose for me";
  }
  relabel();
  const tiles = TOPICS.map((topic) => topicTile(topic, known, relabel));
  const done = attempts.length ? `You have answered ${counted(attempts.length, "question")}. ` : "";
  return {
    title: `${catalogue.title}: practice`,
    content: [
      muted(`${done}Tick some topics, or let quizgen choose: weak and overdue ones come back more often.`),
      make("h2", {}, "Topics and mastery"),
      muted("Mastery is not a mark. It grows as you keep getting each type of question in a topic right."),
      make(
        "div",
        {},
        make("fieldset", { className: "topics", ariaLabel: "Topics" }, ...tiles),
        make("div", { className: "actions start" }, start),
      ),
      typeList(known),
      ...transferControls(message),
    ],
  };
}
