import { call, loader, watch } from "./api.js";
import { article, legend, spotlight } from "./article.js";
import { h, href, outside, panel } from "./dom.js";
import { forecasts, scenarios } from "./forecast.js";
import { capital, count, percent, time } from "./format.js";

// So many of the latest articles start open. The rest are laid out when they are asked for.
const opened = 6;

/**
 * @param {Article} a
 * @param {boolean} open
 */
function report(a, open) {
  const copy = a.duplicate_of && h("span", "badge", "copy of an earlier article");
  const title = a.title || (!open && a.sentences[0]?.map((p) => p.text).join(""));
  const element = h(
    "details",
    { class: "panel report", open },
    h("summary", "", h("span", "meta", time(a.time), copy), title && h("h3", "", title)),
  );
  /** @type {ReturnType<typeof article> | undefined} */
  let body;
  const layOut = () => {
    if (!body) {
      body = article(a);
      const source = outside(a.url);
      element.append(body.element, source ? h("p", "note", "Source: ", source) : "");
    }
    return body;
  };
  if (open) layOut();
  element.addEventListener("toggle", layOut);
  /** @param {number} sentence */
  const point = (sentence) => {
    element.open = true;
    layOut().point(sentence);
  };
  return { element, point };
}

/**
 * @param {Hit} hit
 * @param {() => void} onclick
 */
function cameTrue(hit, onclick) {
  const lead = `${count(hit.lead_seconds / 86400, "day")} ahead`;
  return h(
    "li",
    "",
    h("b", "", capital(hit.text)),
    h("small", "", `forecast at ${percent(hit.probability)}, ${lead}`),
    h("button", { class: "quote", onclick }, hit.quote),
  );
}

/**
 * @param {Dossier} d
 * @param {boolean} backfill
 */
function dossier(d, backfill) {
  document.title = `${d.title} · ensue`;
  const reports = new Map(d.articles.toReversed().map((a, i) => [a.id, report(a, i < opened && !a.duplicate_of)]));
  const hits = d.came_true.map((hit) => cameTrue(hit, () => reports.get(hit.document)?.point(hit.sentence)));
  const actors = d.actors.slice(0, 16).map((a) => {
    const onclick = () => spotlight([...document.querySelectorAll(`[data-actor="${a.id}"]`)]);
    return h("button", { class: "chip", onclick }, a.name, a.documents > 1 && h("small", "", ` ${a.documents}`));
  });
  const until = h("p", "note", "These are the odds of a new report by ", time(`${d.next[0]?.until}T00:00:00Z`), ".");
  const span = h("span", "", time(d.started), d.started !== d.updated && [" to ", time(d.updated)]);
  const older = d.documents > d.articles.length && h("p", "note", `These are the last ${d.articles.length} of ${d.documents} articles.`);
  return [
    h("h1", d.title.length > 110 ? "headline long" : "headline", d.title || d.id),
    h("p", "meta", span, h("span", "", count(d.documents, "article")), scenarios(d.scenarios, backfill)),
    h(
      "div",
      "split",
      h(
        "div",
        "stack side",
        panel("What comes next", d.next.length ? [forecasts(d.next), until] : h("p", "note", "Nothing is forecast for a quiet story.")),
        panel(
          "What came true",
          hits.length ? h("ul", "hits", hits) : h("p", "note", "Nothing yet. Each new article is checked against the open forecasts."),
        ),
        actors.length > 0 && panel("Who and where", h("p", "chips", actors)),
      ),
      h(
        "section",
        "stack",
        h("div", "heading", h("h2", "", "The story so far, newest first"), legend()),
        [...reports.values()].map((r) => r.element),
        older,
      ),
    ),
  ];
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export function story(query, signal) {
  const [id, backfill, place] = [query.get("id") ?? "", query.has("backfill"), h("div")];
  const load = () => call("stories/{id}", { id, backfill }, signal);
  const refresh = loader(place, signal, load, (d) => dossier(d, backfill));
  refresh();
  watch(id, signal, refresh);
  return [h("a", { class: "back", href: href("", { backfill }) }, "← All stories"), place];
}
