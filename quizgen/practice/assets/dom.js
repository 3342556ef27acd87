// Building the page. Text goes in as text; the only markup is a question's, and that is sanitised.

/** @param {string[]} path */
function addressOf(...path) {
  return `#/${path.map(encodeURIComponent).join("/")}`;
}

/** @param {string} label @param {string} address */
function goButton(label, address, className = "") {
  return button(label, () => (location.hash = address), className);
}

/** @param {string} href @param {string} title @param {(Node | string)[]} details */
function entry(href, title, ...details) {
  const link = make("a", { href }, make("b", {}, title), make("span", { className: "muted" }, ...details));
  return make("li", {}, link);
}

/** @param {Node[]} entries */
function entryList(entries) {
  return make("ul", { className: "entries" }, ...entries);
}

/** @param {string} summary @param {Node[]} entries */
function folded(summary, entries) {
  return entries.length ? [make("details", { className: "more" }, make("summary", {}, summary), entryList(entries))] : [];
}

/** @param {string} heading @param {Node[]} entries @param {number} inView */
function section(heading, entries, inView) {
  if (!entries.length) return [];
  const rest = entries.slice(inView);
  return [make("h2", {}, heading), entryList(entries.slice(0, inView)), ...folded(text("more", { count: rest.length }), rest)];
}

/** A line of its own within an entry. @param {(Node | string)[]} children */
function line(...children) {
  return make("span", { className: "line" }, ...children);
}

/** @param {(Node | string)[]} children */
function actions(...children) {
  return make("div", { className: "actions" }, ...children);
}

/** @param {string} words */
function muted(words) {
  return make("p", { className: "muted" }, words);
}

/** @param {string} words */
function notice(words) {
  return make("p", { className: "notice", role: "alert" }, words);
}

/** @param {unknown} error */
function errorNotice(error) {
  return notice(/** @type {Error} */ (error).message);
}

const SAFE_TAGS = new Set(
  `p div span b strong em s code pre br hr ul ol li blockquote table thead tbody tr th td h1 h2 h3 h4 h5 h6 figure
  figcaption img fieldset label input select option textarea button details summary math mrow mi mn mo mtext mspace mstyle msub
  msup msubsup munder mover munderover mfrac msqrt mroot mtable mtr mtd mpadded mphantom menclose mmultiscripts
  mprescripts none`.split(/\s+/),
);
// A bare "form" is MathML's. Longer ones, such as "formaction", say where a button submits.
const UNSAFE_ATTRIBUTE = /^(on|form.|srcset|background$|is$|autofocus$)|href/;
const SAFE_STYLE = /^(text-align: ?\w+|--printed: \d+px(; --phone: [\d.]+%)?)$/;

/** Stored questions can come from an imported file, so nothing in one may run or load. @param {string} html */
function sanitised(html) {
  const { content } = make("template", { innerHTML: html });
  for (const element of content.querySelectorAll("*")) {
    if (!SAFE_TAGS.has(element.localName)) element.remove();
    for (const { name, value } of [...element.attributes]) {
      const loads = (name === "src" && !value.startsWith("data:image/")) || (name === "style" && !SAFE_STYLE.test(value));
      if (loads || UNSAFE_ATTRIBUTE.test(name)) element.removeAttribute(name);
    }
  }
  return content;
}
