// Elements are built only here, and a string only ever becomes a text node.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * Replaces the children of an element.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(typeof child === "number" ? String(child) : child);
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes | string} attributes or only the class
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  return build(document.createElement(tag), all, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const panel = (title, ...children) => h("section", "panel", h("h2", "", title), ...children);

/**
 * @param {string} title
 * @param {Child[]} advice
 */
export const empty = (title, ...advice) => h("div", "empty", h("strong", "", title), h("p", "", ...advice));

/** @param {string} text */
export const code = (text) => h("code", "", text);

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = headings.map((text) => h("th", { scope: "col" }, text));
  const body = rows.map((cells) => h("tr", "", ...cells.map((cell) => h("td", "", cell))));
  // What scrolls must be within reach of the keyboard.
  return h("div", { class: "scroll", tabindex: 0 }, h("table", "", h("thead", "", h("tr", "", head)), h("tbody", "", body)));
}

/**
 * Links only to the web, since an address comes with the article.
 * @param {string | undefined} url
 */
export function outside(url) {
  const address = URL.parse(url ?? "");
  if (!address || !["http:", "https:"].includes(address.protocol)) return null;
  return h("a", { href: address.href, target: "_blank", rel: "noopener noreferrer" }, address.hostname);
}

/** @typedef {Record<string, string | number | boolean | undefined | null>} Query */

/** @param {Query} query */
export function search(query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * @param {string} page
 * @param {Query} query
 */
export const href = (page, query = {}) => `#/${page}${search(query)}`;
