import { call, loader, watch } from "./api.js";
import { code, empty, fill, h, href } from "./dom.js";
import { forecasts, scenarios } from "./forecast.js";
import { count, number, time } from "./format.js";

/**
 * @param {Story} s
 * @param {boolean} backfill
 */
function card(s, backfill) {
  const hits = s.came_true.length > 0 && h("span", "badge good", `${s.came_true.length} came true`);
  const names = s.entities.slice(0, 5).map((q) => h("a", { class: "chip", href: href("", { by: "entity", q, backfill }) }, q));
  return h(
    "article",
    "panel story",
    h(
      "div",
      "",
      h("p", "meta", time(s.updated), h("span", "", count(s.documents, "article")), hits),
      h("h2", "", h("a", { href: href("story", { id: s.id, backfill }) }, s.title || s.id)),
      h("p", "chips", scenarios(s.scenarios, backfill), names),
    ),
    h("div", "", h("h3", "", "Likely next"), s.next.length ? forecasts(s.next.slice(0, 3)) : h("p", "note", "Nothing is forecast.")),
  );
}

const fields = { q: "Anything", entity: "Entity", predicate: "Predicate", scenario: "Scenario" };

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export function live(query, signal) {
  const words = h("input", {
    type: "search",
    value: query.get("q") ?? "",
    placeholder: "Search stories",
    "aria-label": "Search stories",
    maxlength: 200,
  });
  const options = Object.entries(fields).map(([value, label]) => h("option", { value, selected: value === query.get("by") }, label));
  const by = h("select", { "aria-label": "Search by" }, options);
  const [developing, replays] = ["developing", "backfill"].map((name) => h("input", { type: "checkbox", checked: query.has(name) }));
  const [list, total] = [h("div", "stack"), h("p", "meta")];
  const state = h("span", { class: "badge", role: "status" }, "Connecting");
  let [paged, newest] = [false, 0];

  /** @param {number} [before] */
  async function load(before) {
    const asked = { [by.value]: words.value.trim(), least: developing.checked && 2, backfill: replays.checked, before };
    return { asked, ...(await call("stories", asked, signal)) };
  }

  /**
   * @param {StoryList} found
   * @returns {HTMLElement[]}
   */
  function page(found) {
    const rest = h("div", "stack");
    const onclick = () => {
      paged = true;
      older();
    };
    const older = loader(rest, signal, () => load(found.before), page);
    if (found.before) rest.append(h("button", { onclick }, "Older stories"));
    return [...found.stories.map((s) => card(s, replays.checked)), rest];
  }

  /** @param {StoryList} found */
  function draw(found) {
    const share = found.matches < found.total && `${number(found.matches)} of `;
    fill(total, share, count(found.total, "story", "stories"), found.catching_up && " so far; the rest are being read");
    [paged, newest] = [false, found.stories[0]?.joined];
    if (found.stories.length) return page(found);
    if (found.total) return empty("No story fits", "Try fewer words, or search by anything.");
    if (replays.checked) return empty("Nothing has been replayed", code("ensue replay CORPUS"), " sends an archive through the pipeline.");
    const attempt = h("a", { href: href("try") }, "try an article");
    return empty(
      "No stories yet",
      "They appear here as articles arrive. Follow a feed with ",
      code("ensue run --follow --listen 8080 ADDRESS"),
      ", or ",
      attempt,
      ".",
    );
  }

  const first = async () => {
    const found = await load();
    if (found.catching_up) setTimeout(changed, 1500);
    return found;
  };
  const refresh = loader(list, signal, first, draw);
  /** @param {Event} event */
  const apply = (event) => {
    event.preventDefault();
    const chosen = { q: words.value, by: by.value !== "q" && by.value, developing: developing.checked, backfill: replays.checked };
    history.replaceState(null, "", href("", chosen));
    refresh();
  };
  const showNews = () => {
    news.hidden = true;
    refresh();
  };
  const news = h(
    "button",
    {
      class: "primary news",
      hidden: true,
      onclick: () => {
        scrollTo(0, 0);
        showNews();
      },
    },
    "Show new stories",
  );
  // The list does not move under someone who is reading it.
  /** @returns {Promise<void>} */
  const changed = async () => {
    if (!paged && scrollY < 200 && !list.querySelector("article :focus")) return showNews();
    const latest = await load().catch(() => null);
    news.hidden = !latest || latest.stories[0]?.joined === newest;
  };
  refresh();
  watch("", signal, changed, (connected) => {
    fill(state, connected ? "Live" : "Not connected").className = `badge ${connected ? "good" : "bad"}`;
  });
  return [
    h("div", "heading", h("h1", "", "Live stories"), state, total),
    h(
      "form",
      { class: "controls", role: "search", onsubmit: apply, onchange: apply },
      words,
      by,
      h("button", "primary", "Search"),
      h("label", "", developing, "Several articles"),
      h("label", "", replays, "Replays"),
    ),
    news,
    list,
  ];
}
