// Sliders over precomputed fits of a question's own data.

const SWATCH_SCALE = 1.2; // as in a question's own legend

/** @param {Slider["legend"]} entries */
function legendOf(entries) {
  const spans = entries.map(({ url, width, html }) => {
    const swatch = make("img", { src: url, width: Math.round(width * SWATCH_SCALE), alt: "" });
    return make("span", {}, swatch, " ", sanitised(html));
  });
  return make("figcaption", {}, ...spans);
}

/** @param {Slider} slider */
function sliderView({ name, legend, stops }) {
  const image = make("img");
  const caption = make("b");
  const input = make("input", { type: "range", min: "0", max: String(stops.length - 1), ariaLabel: name });

  /** @param {number} place */
  function showStop(place) {
    const { value, panels, url, alt, width } = stops[place];
    input.valueAsNumber = place;
    input.ariaValueText = panels.length ? text("stopIsPanel", { value, panel: panels.join(", ") }) : value;
    caption.textContent = text("stopValue", { name, value: input.ariaValueText });
    image.src = url;
    image.alt = text("stopPicture", { name, value, description: alt });
    image.style.setProperty("--printed", `${width}px`);
  }
  input.oninput = () => showStop(input.valueAsNumber);

  // Under the track, each stop has a notch, or the letter of the question's panel that it is.
  const notches = stops.map(({ panels }, place) => {
    if (!panels.length) return make("span");
    const panel = panels.join(", ");
    const jump = button(panel, () => showStop(place), "quiet");
    jump.ariaLabel = text("goToPanel", { panel });
    return make("span", {}, jump);
  });
  const firstPanel = stops.findIndex(({ panels }) => panels.length);
  showStop(firstPanel < 0 ? Math.floor(stops.length / 2) : firstPanel);

  const figure = make("figure", {}, image, legendOf(legend));
  // The caption comes last: when it takes a second line, the slider must not move under the finger.
  return make("div", {}, figure, input, make("div", { className: "notches" }, ...notches), make("p", {}, caption));
}

/** Loads only when opened. @param {Card} card */
function explorer(card) {
  const content = make("div");
  const details = make("details", { className: "explore" }, make("summary", {}, text("explore")), content);
  async function fill() {
    if (!details.open || content.querySelector("input")) return;
    content.replaceChildren(make("p", { className: "muted", role: "status" }, text("fitting")));
    try {
      /** @type {[Card, Slider[]]} */
      const [current, sliders] = await Promise.all([
        load("question", card.type, card.seed),
        load("explore", card.type, card.seed),
      ]);
      if (current.check !== card.check) return content.replaceChildren(notice(text("cannotRefit")));
      content.replaceChildren(...sliders.map(sliderView));
    } catch (error) {
      content.replaceChildren(errorNotice(error), button(text("tryAgain"), fill, "quiet"));
    }
  }
  details.ontoggle = fill;
  return details;
}
