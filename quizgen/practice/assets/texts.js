// The app's own texts come from texts.json, in the course's language. One with two forms is chosen by its {count}.

const { language: LANGUAGE, texts: TEXTS } = catalogue;

/** @param {keyof typeof TEXTS} name @param {Record<string, number | string>} values */
function text(name, values = {}) {
  const entry = TEXTS[name];
  const forms = typeof entry === "string" ? { one: entry, other: entry } : entry;
  return fillLabel(values.count === 1 ? forms.one : forms.other, values, catalogue.settings.labels);
}

/** @param {number} share */
function percent(share) {
  return share.toLocaleString(LANGUAGE, { style: "percent" });
}

// Plain English says nothing of the order of day and month, so there the browser's own setting decides.
const CALENDAR = LANGUAGE === "en" ? undefined : LANGUAGE;
const DATE_AND_TIME = new Intl.DateTimeFormat(CALENDAR, { dateStyle: "medium", timeStyle: "short" });
const TIME_OF_DAY = new Intl.DateTimeFormat(CALENDAR, { timeStyle: "short" });
