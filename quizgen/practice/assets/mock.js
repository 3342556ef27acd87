// A timed mock exam. It is stored as it is answered, so a reload neither loses answers nor stops the clock.

/** @typedef {"handed-in" | "timed-out" | "discarded"} End */

const MOCK_LENGTHS = [5, 10, 20];
const SIGNS_OF_TONES = { right: "✓", partly: "◐", wrong: "✗" };
/** In order of precedence, for a mock that two devices ended in different ways. @type {End[]} */
const ENDS = ["handed-in", "timed-out", "discarded"];

/** How the mock ended, if it has. @param {Mock} mock */
function endOf(mock) {
  return ENDS.find((end) => store.get("endings", `${mock.id}/${end}`));
}

/** Newest first. */
function runningMocks() {
  return store.all("mocks").filter((mock) => !endOf(mock)).reverse();
}

/** @param {Mock} mock @param {number} index */
function mockSitting(mock, index) {
  return `${mock.id}-${index}`;
}

/** @param {Mock} mock */
function cardsOf(mock) {
  return /** @type {Promise<Card[]>} */ (Promise.all(mock.questions.map((question) => store.card(question))));
}

/** @param {{id: string, time: number, deadline: number}} timing @param {Card[]} cards @returns {Mock} */
function mockOf({ id, time, deadline }, cards) {
  const questions = cards.map((card) => ({ ...questionOf(card), points: pointsOf(cardForm(card, card.title)) }));
  return { id, time, deadline, questions };
}

/** @param {number} count @param {HTMLElement} status */
async function startMock(count, status) {
  const types = spreadTypes(typesOf(tickedIds()), count);
  /** @type {Card[]} */
  const cards = [];
  for (const [index, { id }] of types.entries()) {
    status.textContent = text("drawing", { number: index + 1, count });
    const taken = cards.filter(({ type }) => type === id).map(({ seed }) => seed);
    const card = await freshCard(id, taken, true);
    if (!status.isConnected) return; // the student has gone elsewhere, so no clock may start
    if (!taken.includes(card.seed)) cards.push(card);
  }
  const time = Date.now();
  const minutes = sum(cards.map(({ type }) => typeById.get(type)?.minutes ?? 0));
  const mock = mockOf({ id: newId(), time, deadline: time + minutes * 60_000 }, cards);
  store.save({ mocks: [mock], cards });
  history.replaceState({ isShort: cards.length < count }, "", addressOf("mock", mock.id));
  await route();
}

/** Marks what the store holds, which may be more than this tab shows. @param {Mock} mock @param {End} end */
async function handIn(mock, end) {
  const [cards] = await Promise.all([cardsOf(mock), store.refresh()]);
  if (endOf(mock)) return;
  const time = Math.min(Date.now(), mock.deadline);
  const attempts = cards.map((card, index) => {
    const sitting = mockSitting(mock, index);
    const form = cardForm(card, card.title);
    // Every open tab hands in when time is up, and they make the same records.
    const result = { id: `${sitting}/${end}`, time, sitting, responses: answersOf(sitting, partsOf(form).length) };
    return attemptAt(card, result, form);
  });
  await store.save({ attempts, endings: [{ id: `${mock.id}/${end}`, time }] });
}

/** So that a mock left running reaches Mistakes and the coach without being opened again. */
async function handInOverdueMocks() {
  for (const mock of runningMocks()) if (mock.deadline <= Date.now()) await handIn(mock, "timed-out");
}

/** @param {Mock} mock */
function clockOf(mock) {
  const clock = make("b", { role: "timer" });
  const secondsLeft = () => Math.max(0, Math.ceil((mock.deadline - Date.now()) / 1000));
  function showTime() {
    const seconds = secondsLeft();
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    clock.textContent = text("timeLeft", { time });
  }
  const ticking = setInterval(() => {
    if (!clock.isConnected || !secondsLeft()) clearInterval(ticking);
    showTime();
    if (!secondsLeft()) handIn(mock, "timed-out");
  }, 1000);
  showTime();
  return clock;
}

/** @param {Card[]} cards */
function numberedForms(cards) {
  return cards.map((card, index) => cardForm(card, fillLabel(catalogue.settings.labels.question, { number: index + 1 })));
}

/** @param {Mock} mock @returns {Promise<View>} */
async function sittingView(mock) {
  const forms = numberedForms(await cardsOf(mock));
  function submit() {
    if (!areReadable(forms, catalogue.settings)) return;
    const count = countUnfinished(forms);
    if (!count || confirm(text("confirmHandIn", { count }))) handIn(mock, "handed-in");
  }
  function discard() {
    if (confirm(text("confirmDiscard"))) store.save({ endings: [{ id: `${mock.id}/discarded`, time: Date.now() }] });
  }
  const lastButton = button(text("handIn"), submit);

  forms.forEach((form, index) => {
    for (const help of form.querySelectorAll(".hint, :scope > button")) help.remove();
    keepInStore(form, mockSitting(mock, index), () => {});
    // Enter in a question's last field leads to the next question.
    form.addEventListener("submit", () => (forms[index + 1] ? focusOn(pick(forms[index + 1], "h2")) : lastButton.focus()));
  });
  store.watchers.push(() => endOf(mock) && route());

  const isShort = history.state?.isShort;
  const remarks = isShort ? [muted(text("fewQuestions", { count: forms.length }))] : [];
  const bar = make("div", { className: "clock" }, clockOf(mock), button(text("handIn"), submit, "quiet"));
  const content = [...remarks, bar, ...forms, actions(lastButton, button(text("discard"), discard, "quiet"))];
  return { title: text("mock"), content, address: addressOf("mock", mock.id), state: { isShort } };
}

/** Each question's points, of a mock that has been marked. @param {Mock} mock */
function mockScores(mock) {
  return mock.questions.map(({ points }, index) => points * (resultOf(mockSitting(mock, index))?.credit ?? 0));
}

/** @param {Mock} mock */
function mockTotal(mock) {
  const points = sum(mock.questions.map((question) => question.points));
  const { labels } = catalogue.settings;
  return fillLabel(labels.score, { score: sum(mockScores(mock)), points }, labels);
}

/** @param {number} score @param {number} points */
function toneOf(score, points) {
  if (score === points) return "right";
  return score > 0 ? "partly" : "wrong";
}

/** Each question's points, on a button that leads to it. @param {Mock} mock @param {HTMLFormElement[]} forms */
function overview(mock, forms) {
  const buttons = mockScores(mock).map((score, index) => {
    const { points } = mock.questions[index];
    const tone = toneOf(score, points);
    const label = `${SIGNS_OF_TONES[tone]} ${text("overviewScore", { number: index + 1, score, points })}`;
    return button(label, () => focusOn(pick(forms[index], "h2")), `quiet ${tone}`);
  });
  return make("div", { className: "overview" }, ...buttons);
}

/** @param {Mock} mock @returns {Promise<View>} */
async function reviewView(mock) {
  const cards = await cardsOf(mock);
  const forms = numberedForms(cards);
  forms.forEach((form, index) => {
    const attempt = resultOf(mockSitting(mock, index));
    reveal(form, cards[index], attempt?.responses ?? []);
    if (attempt) noteRepeats(form, attempt);
  });
  return {
    title: text("review"),
    content: [
      ...(endOf(mock) === "timed-out" ? [notice(text("timeIsUp"))] : []),
      make("p", { className: "result" }, mockTotal(mock)),
      muted(DATE_AND_TIME.format(mock.time)),
      overview(mock, forms),
      ...forms,
      actions(goButton(text("anotherMock"), addressOf("mock"))),
    ],
  };
}

/** @param {Mock} mock */
function runningMockEntry(mock) {
  return entry(addressOf("mock", mock.id), text("carryOnMock"), text("endsAt", { time: TIME_OF_DAY.format(mock.deadline) }));
}

/** @returns {View} */
function startView() {
  const status = make("div", { role: "status" });
  /** @param {number} count */
  async function start(count) {
    starts.inert = true;
    await startMock(count, status).catch((error) => status.replaceChildren(errorNotice(error)));
    starts.inert = false;
  }
  const starts = actions(...MOCK_LENGTHS.map((count) => button(text("questionCount", { count }), () => start(count))));

  const marked = store.all("mocks").filter((mock) => endOf(mock) && endOf(mock) !== "discarded");
  const earlier = marked.reverse().map((mock) => entry(addressOf("mock", mock.id), mockTotal(mock), DATE_AND_TIME.format(mock.time)));
  const topics = tickedTopics().map(({ name }) => name).join(", ");
  return {
    title: text("mock"),
    address: addressOf("mock"),
    content: [
      entryList(runningMocks().map(runningMockEntry)),
      muted(topics ? text("mockOnTicked", { topics }) : text("mockOnAll")),
      starts,
      status,
      ...(earlier.length ? [make("h2", {}, text("earlierMocks")), entryList(earlier)] : []),
    ],
  };
}

/** @param {string[]} path a mock's id, if any @returns {Promise<View>} */
async function mockView([id]) {
  const running = runningMocks();
  const mock = id ? store.get("mocks", id) : running.length === 1 && running[0];
  if (!mock || endOf(mock) === "discarded") return startView();
  return endOf(mock) ? reviewView(mock) : sittingView(mock);
}
