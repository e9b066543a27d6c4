import { h } from "./dom.js";
import { why } from "./forecast.js";
import { capital, count, percent } from "./format.js";

/** @type {Record<string, string>} */
const types = { PER: "person", LOC: "place", ORG: "organisation", MISC: "name" };

/** @param {Piece} p */
function piece(p) {
  if (p.event) return h("mark", { title: `event: ${p.event}` }, p.text);
  return p.type ? h("span", { class: `name ${types[p.type]}`, title: types[p.type], "data-actor": p.actor }, p.text) : p.text;
}

export const legend = () =>
  h(
    "p",
    "legend",
    h("mark", "", "event"),
    Object.values(types).map((type) => h("span", `name ${type}`, type)),
    h("span", "gap", "may be missing"),
  );

/**
 * Lights up some elements, and no others, and brings the first into view.
 * @param {Element[]} elements
 */
export function spotlight(elements) {
  for (const old of document.querySelectorAll(".lit")) old.classList.remove("lit");
  for (const element of elements) element.classList.add("lit");
  elements[0]?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Step} s
 * @param {(sentence: number) => void} point
 */
function step(s, point) {
  if (s.missing) {
    const label = h("small", "", `may be missing · ${percent(s.missing.probability)}`);
    return h("li", "missing", label, capital(s.missing.text), why(s.missing));
  }
  const tags = [moods[s.modality ?? ""], (s.reports ?? 0) > 1 && count(s.reports ?? 0, "report")].map(
    (tag) => tag && [" ", h("small", "", tag)],
  );
  return h("li", "", h("button", { onclick: () => point(s.sentence) }, phrase(s), ...tags));
}

/** @type {Record<string, string>} */
const moods = { negated: "did not happen", possible: "not confirmed" };

/** Puts an event's entities around its own words. @param {Step} s */
function phrase({ subject, object, text, word, form }) {
  const words = h("b", "", text || word);
  if (form === "noun") return [words, (subject || object) && `: ${[subject, object].filter(Boolean).join(", ")}`];
  if (form === "active" || (form === "adjective" && subject)) return [subject, " ", words, " ", object];
  return [object, " ", words, subject && ` by ${subject}`];
}

// A long article is cut after so many sentences, until the reader asks for the rest.
const lead = 7;

/**
 * Returns an article's timeline beside its text, and a function that points to one of its sentences.
 * @param {Article} a
 */
export function article(a) {
  const sentences = a.sentences.map((pieces) => h("span", "sentence", pieces.map(piece), " "));
  const paragraphs = [];
  for (let i = 0; i < sentences.length; i += i ? 4 : lead) {
    paragraphs.push(h("p", { hidden: i > 0 }, sentences.slice(i, i + (i ? 4 : lead))));
  }
  /** @param {number} n */
  const point = (n) => {
    if (n >= lead) unfold();
    spotlight(sentences.slice(n, n + 1));
  };
  const steps = a.timeline.map((s, i) => Object.assign(step(s, point), { hidden: !s.missing && (s.sentence >= lead || i >= 12) }));
  const unfold = () => {
    for (const hidden of element.querySelectorAll("[hidden]")) hidden.removeAttribute("hidden");
    if (document.activeElement === more) text.focus({ preventScroll: true });
    more.remove();
  };
  const more = h("button", { onclick: unfold }, `Show all ${count(sentences.length, "sentence")} and their events`);
  const text = h("div", { class: "text", tabindex: -1 }, paragraphs, (paragraphs.length > 1 || steps.some((s) => s.hidden)) && more);
  const timeline = steps.length ? h("ol", { class: "timeline", "aria-label": "Timeline" }, steps) : h("p", "note", "No new events.");
  const element = h("div", "reading", text, timeline);
  return { element, point };
}
