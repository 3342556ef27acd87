// A timed mock exam. It is stored as it is answered, so a reload neither loses answers nor stops the clock.

const MOCK_LENGTHS = [5, 10, 20];

/** @param {number} count */
async function startMock(count) {
  const attempts = await stored("attempts");
  const types = spreadTypes([...chosenTopics], count);
  /** @type {Card[]} */
  const cards = [];
  for (const { id } of types) {
    const card = await freshCard(id, attempts);
    if (!cards.some((other) => other.type === card.type && other.seed === card.seed)) cards.push(card);
  }
  const time = Date.now();
  const minutes = sum(cards.map((card) => types.find(({ id }) => id === card.type)?.minutes ?? 0));
  const mock = { id: newId(), time, deadline: time + minutes * 60_000, cards, responses: [], finished: false };
  await save({ mocks: [mock] });
  const view = sittingView(mock);
  if (cards.length < count) view.content.unshift(muted(`This site holds only ${counted(cards.length, "question")} on these topics.`));
  show(view);
}

/** @param {Mock} mock */
function mockForms(mock) {
  return mock.cards.map((card, index) => {
    const form = cardForm(card, `Question ${index + 1}`);
    restore(form, mock.responses[index]);
    return form;
  });
}

/** @param {HTMLFormElement[]} forms */
function mockScore(forms) {
  const score = scoreTotal(catalogue.settings.scoring, forms.map(scoresOf));
  return fillLabel(catalogue.settings.labels.score, { score, points: sum(forms.map(pointsOf)) });
}

/** @param {Mock} mock @param {HTMLFormElement[]} forms */
async function handIn(mock, forms) {
  const finished = { ...mock, responses: forms.map(responsesOf), finished: true };
  // Ids follow from the mock's, so handing it in from two tabs counts once. Questions left blank are no attempt.
  const records = forms
    .map((form, index) => recordsOf(form, mock.cards[index], `${mock.id}-${index}`))
    .filter((_, index) => finished.responses[index].join(""));
  const attempts = records.flatMap((each) => each.attempts);
  await save({ mocks: [finished], attempts, mistakes: records.flatMap((each) => each.mistakes) });
  history.replaceState(null, "", `#/mock/${mock.id}`);
  const view = reviewView(finished);
  if (Date.now() >= mock.deadline) view.content.unshift(notice("Time is up, so your answers were handed in as they stood."));
  return view;
}

/** @param {Mock} mock @returns {View} */
function sittingView(mock) {
  const forms = mockForms(mock);
  const clock = make("b", { role: "timer" });
  async function finish() {
    clearInterval(ticking);
    show(await handIn(mock, forms));
  }
  function tick() {
    const seconds = Math.max(0, Math.ceil((mock.deadline - Date.now()) / 1000));
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
    if (!seconds) finish();
  }
  function submit() {
    if (!forms.map((form) => readQuestion(form, catalogue.settings)).every(Boolean)) return focusUnreadable(document);
    const blank = forms.flatMap(responsesOf).filter((response) => !response.trim()).length;
    if (!blank || confirm(`You have left ${counted(blank, "part")} unanswered. Hand in anyway?`)) finish();
  }
  const ticking = setInterval(() => (clock.isConnected ? tick() : clearInterval(ticking)), 1000);
  tick();
  for (const form of forms) {
    form.querySelectorAll(".hint, button").forEach((control) => control.remove());
    form.oninput = () => save({ mocks: [{ ...mock, responses: forms.map(responsesOf) }] });
  }
  const bar = make("div", { className: "clock" }, clock, button("Hand in", submit, "quiet"));
  return { title: "Mock exam", content: [bar, ...forms, actions(button("Hand in", submit))] };
}

/** Each question's points, on a button that leads to it. @param {HTMLFormElement[]} forms */
function overview(forms) {
  const buttons = forms.map((form, index) => {
    const [score, points] = [sum(scoresOf(form)), pointsOf(form)];
    const text = fillLabel(`${score < points ? "✗" : "✓"} Q${index + 1}: {score} of {points}`, { score, points });
    return button(text, () => focusOn(/** @type {HTMLElement} */ (form.querySelector("h2"))), "quiet");
  });
  return make("div", { className: "overview" }, ...buttons);
}

/** @param {Mock} mock @returns {View} */
function reviewView(mock) {
  const forms = mockForms(mock);
  forms.forEach((form, index) => reveal(form, mock.cards[index]));
  const again = goButton("Another mock exam", "#/mock");
  const result = make("p", { className: "result" }, mockScore(forms));
  return { title: "Mock exam: review", content: [result, muted(when(mock.time)), overview(forms), ...forms, actions(again)] };
}

/** @param {string[]} path a finished mock's id, if any @returns {Promise<View>} */
async function mockView([id]) {
  const mocks = (await stored("mocks")).reverse();
  const open = mocks.find((mock) => (id ? mock.id === id : !mock.finished));
  if (open?.finished) return reviewView(open);
  if (open) return open.deadline > Date.now() ? sittingView(open) : handIn(open, mockForms(open));

  const status = make("div", { role: "status" });
  const starts = actions(
    ...MOCK_LENGTHS.map((count) =>
      button(`${count} questions`, async () => {
        starts.inert = true;
        status.replaceChildren("Drawing your paper…");
        await startMock(count).catch((error) => status.replaceChildren(notice(error.message)));
        starts.inert = false;
      }),
    ),
  );
  const earlier = mocks.map((mock) => entry(`#/mock/${mock.id}`, mockScore(mockForms(mock)), when(mock.time)));
  const scope = chosenTopics.size ? `your topics (${[...chosenTopics].join(", ")})` : "all topics";
  return {
    title: "Mock exam",
    content: [
      muted(`Questions from ${scope}, with a few minutes for each and no hints. Solutions follow when you hand in.`),
      starts,
      status,
      ...(earlier.length ? [make("h2", {}, "Earlier mock exams"), entryList(earlier)] : []),
    ],
  };
}
