import { h, href } from "./dom.js";
import { capital, count, percent, scenario } from "./format.js";

/**
 * @param {number} p
 * @param {number} full is the probability that fills the bar
 */
function chance(p, full) {
  const bar = h("span", "bar");
  bar.style.setProperty("--share", String(Math.min(1, p / full)));
  return h("span", "chance", h("b", "", percent(p)), bar);
}

/**
 * @param {Reason} reason
 * @param {string} lemma
 */
function because(reason, lemma) {
  if (reason.source === "scenario") return h("span", "", `it fits the scenario “${scenario(reason.frame ?? "")}”`);
  const support = reason.source === "declared" ? "declared" : count(reason.support, "sentence");
  return h(
    "span",
    "",
    h("a", { href: href("knowledge", { word: lemma, rule: reason.text }) }, reason.text),
    ` (${support.replace(" ", "\u00a0")})`,
  );
}

/** @param {Expectation} e */
export const why = (e) => e.because.length > 0 && h("small", "why", ...e.because.slice(0, 2).map((r) => because(r, e.lemma)));

/**
 * @param {Expectation[]} list
 * @param {boolean} reasons
 */
export function expectations(list, reasons) {
  // A full bar is 10%, since few events of a next sentence are likelier.
  const rows = list.map((e) => h("li", "", chance(e.probability, 0.1), h("span", "", capital(e.text), reasons && why(e))));
  const bare = reasons && list.some((e) => e.because.length === 0);
  return [h("ol", "forecast", rows), bare && h("p", "note", "Where no rule is given, the wording and the order of events are the reason.")];
}

/** @param {Forecast[]} list */
export function forecasts(list) {
  /** @param {Forecast} f */
  const row = (f) => {
    const usual = h("small", "", ` usual: ${percent(f.base_rate)}`, f.first_time && "; a first time");
    const grounds = f.because.map((g) => h("span", "", g.text));
    return h("li", "", chance(f.probability, 1), h("span", "", capital(f.text), usual, grounds.length > 0 && h("small", "why", grounds)));
  };
  return h("ol", "forecast", list.map(row));
}

/**
 * @param {Scenario[]} list
 * @param {boolean} backfill
 */
export const scenarios = (list, backfill) =>
  list
    .filter((s) => s.probability >= 0.25)
    .map((s) => h("a", { class: "chip scenario", href: href("", { by: "scenario", q: scenario(s.frame), backfill }) }, scenario(s.frame)));
