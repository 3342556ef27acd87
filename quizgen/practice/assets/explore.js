// Sliders over precomputed fits of a question's own data.

/** @param {Slider} slider */
function sliderView({ name, stops }) {
  const image = make("img");
  const value = make("b");
  const input = make("input", { type: "range", min: "0", max: String(stops.length - 1) });
  function update() {
    const stop = stops[input.valueAsNumber];
    Object.assign(image, { src: stop.url, alt: `The fit with ${name} at ${stop.value}. ${stop.alt}` });
    image.style.setProperty("--printed", `${stop.width}px`);
    input.ariaValueText = value.textContent = stop.value;
  }
  input.ariaLabel = name;
  input.valueAsNumber = Math.floor(stops.length / 2);
  input.oninput = update;
  update();
  return make("div", {}, make("figure", {}, image), make("label", {}, `${name}: `, value, input));
}

/** Loads only when opened. @param {Card} card */
function explorer(card) {
  const content = make("div");
  const details = make("details", { className: "explore" }, make("summary", {}, "Explore: refit these data"), content);
  details.ontoggle = async () => {
    if (!details.open || content.querySelector("input")) return;
    content.replaceChildren(muted("Fitting…"));
    try {
      /** @type {[Card, Slider[]]} */
      const [current, sliders] = await Promise.all([
        load("question", card.type, card.seed),
        load("explore", card.type, card.seed),
      ]);
      if (current.check !== card.check) throw new Error("An update has changed this question, so it cannot be refitted.");
      content.replaceChildren(...sliders.map(sliderView));
    } catch (error) {
      content.replaceChildren(notice(/** @type {Error} */ (error).message));
    }
  };
  return details;
}
