import { call, loader } from "./api.js";
import { code, empty, fill, h, href, outside, panel, svg } from "./dom.js";
import { count, number } from "./format.js";

const starts = ["arrest", "crash", "protest", "resign", "flood", "evacuate"];

/** @param {Rule} r */
function support(r) {
  if (r.source === "declared") return `It was declared at ${r.origin}.`;
  if (r.via) return `It is derived from a chain through “${r.via.join("”, “")}”, whose weakest step has ${count(r.support, "sentence")}.`;
  if (r.like) return `It is derived from related events: ${r.like.join(", ")}.`;
  const added = r.added > 0 ? ` Your own documents added ${number(r.added)} to the bundled count.` : "";
  return `${count(r.support, "sentence says", "sentences say")} so, and ${number(r.reverse)} the opposite.${added}`;
}

/** @param {Rule} r */
const origin = (r) => [
  h("h3", "rule", r.text),
  h("p", "", support(r)),
  r.connectives?.length > 0 &&
    h(
      "p",
      "chips",
      h("span", "note", "Joined by"),
      r.connectives.slice(0, 6).map((word) => h("span", "chip", word)),
    ),
];

/** @param {Evidence[]} sentences */
function quotes(sentences) {
  if (!sentences.length)
    return h("p", "note", "None of your own documents has a sentence for it. The bundled knowledge keeps counts, and no text.");
  const items = sentences.map((s) =>
    h("li", "", h("p", "quote", s.text), h("small", "", s.title, " ", outside(s.url) ?? (!s.title && s.id))),
  );
  return h("ul", "quotes", items);
}

/**
 * Draws a curve for each rule, from its row to the middle. The rows have one height, so nothing is measured.
 * @param {Rule[]} rules
 * @param {number} rows
 * @param {boolean} causes
 */
function edges(rules, rows, causes) {
  const curves = rules.map((r, i) => {
    const [row, middle] = [i + 0.5 + (rows - rules.length) / 2, rows / 2];
    const [from, to] = causes ? [row, middle] : [middle, row];
    const width = Math.min(9, 0.8 + Math.log2(1 + r.support) ** 2 / 12);
    return svg("path", { d: `M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`, "stroke-width": width, class: r.source === "mined" ? "" : "dashed" });
  });
  return { curves, element: svg("svg", { viewBox: `0 0 1 ${rows}`, preserveAspectRatio: "none", "aria-hidden": "true" }, curves) };
}

/**
 * @param {string} word
 * @param {RuleList} found
 * @param {string | null} wanted the text of the rule to start on
 * @param {(rule: Rule) => void} explain
 */
function graph(word, found, wanted, explain) {
  const rows = Math.max(found.causes.length, found.effects.length, 3);
  /** @type {[Rule, () => void][]} */
  const choices = [];
  const [causes, effects] = [found.causes, found.effects].map((rules, side) => {
    const { curves, element } = edges(rules, rows, side === 0);
    const nodes = rules.map((r, i) => {
      const choose = () => {
        for (const old of whole.querySelectorAll(".chosen")) old.classList.remove("chosen");
        for (const part of [node, curves[i]]) part.classList.add("chosen");
        explain(r);
      };
      const other = side ? r.effect_text : r.cause_text;
      const onclick = () => {
        choose();
        document.querySelector(".rule")?.scrollIntoView({ block: "nearest" });
      };
      const button = h("button", { onclick, "aria-label": `Evidence for ${r.text}` }, r.source === "declared" ? "rule" : number(r.support));
      const node = h("li", "", h("a", { href: href("knowledge", { word: other }) }, other), button);
      choices.push([r, choose]);
      return node;
    });
    const list = h("ul", { "aria-label": side ? "Effects" : "Causes" }, nodes, !nodes.length && h("li", "note", "None known"));
    return { list, element };
  });
  const whole = h(
    "div",
    "graph",
    h("h3", "", "Causes"),
    causes.list,
    causes.element,
    h("strong", "", word),
    effects.element,
    h("h3", "", "Effects"),
    effects.list,
  );
  (choices.find(([r]) => r.text === wanted) ?? choices.find(([r]) => r.added > 0) ?? choices[0])[1]();
  return whole;
}

/**
 * @param {string} word
 * @param {RuleList} all
 * @param {string | null} wanted
 * @param {AbortSignal} signal
 */
function explorer(word, all, wanted, signal) {
  if (all.causes.length + all.effects.length === 0) return empty(`No rule has “${word}”`, "Try a verb, such as ", code("arrest"), ".");
  // The senses of a word share a node, and a rule that a forecast links to is always drawn.
  /** @param {Rule[]} rules */
  const few = (rules) =>
    rules.filter((r, i) => rules.findIndex((o) => o.text === r.text) === i).filter((r, i) => i < 10 || r.text === wanted);
  const detail = h("div", { class: "stack", "aria-live": "polite" });
  const drawn = graph(word, { causes: few(all.causes), effects: few(all.effects) }, wanted, (rule) => {
    const load = async () =>
      rule.source === "mined"
        ? (await call("evidence", { cause: rule.cause.predicate, effect: rule.effect.predicate }, signal)).sentences
        : [];
    const place = h("div", "stack");
    fill(detail, origin(rule), place);
    loader(place, signal, load, quotes)();
  });
  const advice = h(
    "p",
    "note",
    "Choose an event to move to it, or a number for its evidence. A number counts sentences. A dashed line is derived or declared.",
  );
  return h("div", "split", h("section", "panel", drawn, advice), panel("Evidence", detail));
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export function knowledge(query, signal) {
  const [word, place] = [query.get("word")?.trim() || starts[0], h("div")];
  const input = h("input", { type: "search", value: word, required: true, maxlength: 100, "aria-label": "An event" });
  const load = () => call("rules", { word, top: 60 }, signal);
  loader(place, signal, load, (all) => explorer(word, all, query.get("rule"), signal))();
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = href("knowledge", { word: input.value });
  };
  const chips = starts.map((start) => h("a", { class: "chip", href: href("knowledge", { word: start }) }, start));
  return [
    h("div", "heading", h("h1", "", "What leads to what")),
    h("form", { class: "controls", role: "search", onsubmit }, input, h("button", "primary", "Explore"), h("span", "chips", chips)),
    place,
  ];
}
