// Finding something to practise: the topics by area, a search, and one topic's types.

const NARROW = matchMedia("(max-width: 40rem)");
const MOST_UNFOLDED_ON_A_PHONE = 9; // topics; more would make the page several screens long

/** Which areas were open when the student last saw them. @type {Map<string, boolean>} */
const unfolded = new Map();

/** @param {string} topicId */
function topicPicture(topicId) {
  return make("img", { src: `pictures/${topicId}.svg`, alt: "", loading: "lazy", className: "picture" });
}

/** @param {QuestionType} type */
function topicName(type) {
  return topicsNamed([type.topic])[0].name;
}

/** @param {ReturnType<typeof summaryOf>} summary */
function topicBadge({ types, tried, skill, weak, mastered }) {
  if (!tried) return badge("untried");
  if (weak) return badge("weak", text("topicWeak", { count: weak }));
  return mastered === types ? badge("mastered") : badge("learning", text("topicSkill", { skill }));
}

/** @param {ReturnType<typeof summaryOf>} summary */
function coverageOf(summary) {
  return summary.tried ? text("topicCoverage", summary) : text("typeCount", { count: summary.types });
}

/** @param {Topic} topic @param {Map<string, Standing>} known */
function topicTile(topic, known) {
  const summary = summaryOf(typesOf([topic.id]), known);
  const link = make(
    "a",
    { href: addressOf("topic", topic.id) },
    topicPicture(topic.id),
    make("b", {}, topic.name),
    topicBadge(summary),
    make("small", { className: "muted" }, coverageOf(summary)),
  );
  const box = make("input", { type: "checkbox", value: topic.id, ariaLabel: text("tick", { topic: topic.name }) });
  return make("li", { className: "topic" }, link, make("label", {}, box));
}

/** A folded area shows its topics' pictures in one line. @param {typeof catalogue.areas[0]} area @param {Map<string, Standing>} known */
function areaBox({ name, topics }, known) {
  const summary = summaryOf(typesOf(topics.map(({ id }) => id)), known);
  const facts = make("span", { className: "muted" }, coverageOf(summary), " ", summary.tried ? topicBadge(summary) : "");
  const strip = make("span", { className: "strip" }, ...topics.map(({ id }) => topicPicture(id)));
  const tiles = make("ul", { className: "topics" }, ...topics.map((topic) => topicTile(topic, known)));
  const box = make("details", { className: "area" }, make("summary", {}, make("h3", {}, name), facts, strip), tiles);
  const isTicked = tickedTopics().some((topic) => topics.includes(topic));
  box.open = unfolded.get(name) ?? (isTicked || TOPICS.length <= MOST_UNFOLDED_ON_A_PHONE || !NARROW.matches);
  box.ontoggle = () => unfolded.set(name, box.open);
  return box;
}

/** The tiles, with a bar that starts the ticked ones. @param {Map<string, Standing>} known */
function topicGrid(known) {
  const areas = catalogue.areas.map((area) => areaBox(area, known));
  const start = button("", () => (location.hash = addressOf("practice", ...tickedIds())));
  const bar = make("div", { className: "actions start" }, start, button(text("untickAll"), () => store.set("notes", "topics", []), "quiet"));
  const grid = make("div", {}, muted(text("tickHelp")), ...areas, bar);

  const boxes = [...grid.querySelectorAll("input")];
  grid.onchange = () => store.set("notes", "topics", boxes.filter((box) => box.checked).map((box) => box.value));
  function showTicks() {
    const ticked = tickedIds();
    for (const box of boxes) box.checked = ticked.includes(box.value);
    start.textContent = text("practiseTopics", { count: ticked.length });
    bar.hidden = !ticked.length;
  }
  store.watchers.push(showTicks);
  showTicks();
  return grid;
}

/** In lower case and without accents or hyphens, so that "kmeans" finds "k-means". @param {string} words */
function searchable(words) {
  return words.normalize("NFKD").toLowerCase().replace(/[\p{M}-]/gu, "");
}

/** The types in whose title, id, topic or area every word of the query starts a word. @param {string} query */
function typesFound(query) {
  const wanted = searchable(query).split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  return catalogue.areas.flatMap((area) =>
    area.topics.flatMap((topic) =>
      typesOf([topic.id]).filter(({ id, title }) => {
        const about = [id, title, topic.name, topic.also, area.name].join(" ");
        const words = searchable(`${about} ${about.replaceAll("-", " ")}`).split(/[^\p{L}\p{N}]+/u);
        return wanted.every((start) => words.some((word) => word.startsWith(start)));
      }),
    ),
  );
}

/** @param {Map<string, Standing>} known */
function topicFinder(known) {
  const grid = topicGrid(known);
  const field = make("input", { type: "search", placeholder: text("search"), ariaLabel: text("search") });
  const status = make("p", { className: "muted", role: "status" });
  const results = Object.assign(entryList([]), { id: "found" });
  field.oninput = () => {
    grid.hidden = Boolean(field.value.trim());
    const found = grid.hidden ? typesFound(field.value) : [];
    results.replaceChildren(...found.map((type) => typeEntry(type, levelOf(known.get(type.id)), topicName(type))));
    const report = found.length ? text("found", { count: found.length }) : text("foundNone");
    status.textContent = grid.hidden ? report : "";
  };
  return [make("h2", {}, text("topics")), field, status, results, grid];
}

/** @param {string[]} path the topic's id @returns {Promise<View>} */
async function topicView(path) {
  const [topic] = topicsNamed(path);
  if (!topic) throw new Error(text("noSuchPage"));
  const known = standings(firstAttempts());
  const types = typesOf([topic.id]);
  const entries = types.map((type) => {
    const standing = known.get(type.id);
    const skill = standing ? [text("topicSkill", { skill: percent(standing.skill) })] : [];
    const facts = [...skill, text("minutes", { count: type.minutes })].join(" · ");
    return typeEntry(type, levelOf(standing), facts, ...usedUpRemark(type));
  });
  const start = actions(goButton(text("practiseTopic"), addressOf("practice", topic.id)));
  return { title: topic.name, content: [summaryLine(types, known), start, entryList(entries)] };
}
