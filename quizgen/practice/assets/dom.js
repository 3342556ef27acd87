// Building the page. Text goes in as text; the only markup is a question's, and that is sanitised.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/** @param {string} text @param {() => unknown} action */
function button(text, action, className = "") {
  return make("button", { type: "button", className, onclick: action }, text);
}

/** @param {string} text @param {string} address */
function goButton(text, address, className = "") {
  return button(text, () => (location.hash = address), className);
}

/** @param {string} href @param {string} title @param {string} detail */
function entry(href, title, detail) {
  return make("li", {}, make("a", { href }, make("b", {}, title), make("span", { className: "muted" }, detail)));
}

/** @param {Node[]} entries */
function entryList(entries) {
  return make("ul", { className: "entries" }, ...entries);
}

/** @param {(Node | string)[]} children */
function actions(...children) {
  return make("div", { className: "actions" }, ...children);
}

/** @param {string} text */
function muted(text) {
  return make("p", { className: "muted" }, text);
}

/** @param {string} text */
function notice(text) {
  return make("p", { className: "notice", role: "alert" }, text);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {number} time */
function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

const SAFE_TAGS = new Set(
  `p div span b strong em code pre br hr ul ol li blockquote table thead tbody tr th td h1 h2 h3 h4 h5 h6 figure
  figcaption img fieldset label input select option button details summary math mrow mi mn mo mtext mspace mstyle msub
  msup msubsup munder mover munderover mfrac msqrt mroot mtable mtr mtd mpadded mphantom menclose`.split(/\s+/),
);
const UNSAFE_ATTRIBUTE = /^(on|form|srcset|background$|is$|autofocus$)|href/;
const SAFE_STYLE = /^(text-align: ?\w+|--printed: \d+px)$/;

/** Stored questions can come from an imported file, so nothing in one may run or load. @param {string} html */
function sanitised(html) {
  const { content } = make("template", { innerHTML: html });
  for (const element of content.querySelectorAll("*")) {
    if (!SAFE_TAGS.has(element.localName)) element.remove();
    for (const { name, value } of [...element.attributes]) {
      const loads = (name === "src" && !value.startsWith("data:image/")) || (name === "style" && !SAFE_STYLE.test(value));
      if (loads || (UNSAFE_ATTRIBUTE.test(name) && name !== "form")) element.removeAttribute(name);
    }
  }
  return content;
}
