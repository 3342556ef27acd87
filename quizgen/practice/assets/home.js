// The first page: what to do next, the topics, and moving progress between browsers.

async function transferControls() {
  const status = make("div", { role: "status", id: "transfer" });
  /** @param {() => Promise<string>} transfer gives a report */
  async function bringIn(transfer) {
    try {
      const report = await transfer();
      await route(false);
      const newStatus = pick(document, "#transfer");
      newStatus.textContent = report;
      focusOn(newStatus);
    } catch (error) {
      status.replaceChildren(errorNotice(error));
    }
  }
  const picker = make("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files ?? [];
    if (file) await bringIn(() => importFile(file));
    picker.value = "";
  };

  const addresses = store.all("attempts").length ? [] : await otherAddresses();
  const offers = addresses.map((address) => button(text("addFrom", { address }), () => bringIn(() => importFrom(address)), "quiet"));
  return [
    make("h2", {}, text("progress")),
    muted(text("progressHelp")),
    actions(button(text("export"), exportFile, "quiet"), button(text("import"), () => picker.click(), "quiet"), picker),
    ...(offers.length ? [muted(text("movedSite")), actions(...offers)] : []),
    status,
  ];
}

/** @returns {Promise<View>} */
async function homeView() {
  const controls = await transferControls();
  const known = standings(firstAttempts());
  const content = [...coach(known), ...topicFinder(known), ...controls];
  return { title: text("homeTitle", { course: catalogue.title }), content };
}
