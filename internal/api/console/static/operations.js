import { call, loader, sleep } from "./api.js";
import { calibrationChart, lagChart } from "./charts.js";
import { code, h, href, panel, table } from "./dom.js";
import { count, duration, number, percent, time } from "./format.js";

/** @type {Record<string, string>} */
const moods = {
  "caught up": "good",
  "catching up": "warn",
  "falling behind": "bad",
  "lost records": "bad",
  stalled: "bad",
  stopped: "bad",
};

/**
 * Draws the stages that read a topic, each followed by those that it feeds.
 * @param {string} topic
 * @param {Stage[]} stages
 * @param {Lag[]} lags
 * @returns {HTMLElement | false}
 */
function flow(topic, stages, lags) {
  const branches = stages
    .filter((s) => s.from === topic)
    .map((s) => {
      const lag = lags.find((l) => l.stage === s.name);
      const node = h(
        "div",
        "node",
        h("b", "", s.name),
        h("small", "", s.to ? `writes ${s.to}` : "a sink"),
        lag && [
          h("span", "", h("b", "rate", lag.rate.toFixed(lag.rate < 10 ? 1 : 0)), " a second"),
          h("small", "", `${number(lag.messages)} behind`, lag.seconds >= 2 && `, ${duration(lag.seconds)}`),
          h("span", `badge ${moods[lag.status] ?? ""}`, lag.lost ? `lost ${count(lag.lost, "record")}` : lag.status),
        ],
      );
      return h("li", "", node, s.to && stages.find((o) => o.to === s.to) === s && flow(s.to, stages, lags));
    });
  return branches.length > 0 && h("ul", "", branches);
}

/** @type {Record<string, string>} */
const scopes = { story: "Stories", country: "Countries", pair: "Pairs of actors" };

/** @param {number[]} interval */
const range = (interval) => (interval.some(Boolean) ? interval.map(percent).join(" to ") : "–");

/** @param {Score} s */
function score(s) {
  const title = [h("h3", "", `${scopes[s.scope]}, ${count(s.days, "day")} ahead`), h("p", "meta", code(s.model))];
  if (!s.settled) return h("div", "", title, h("p", "note", `${count(s.predictions, "forecast")}, and none has settled yet.`));
  /** @type {(value: string, label: string) => HTMLElement} */
  const figure = (value, label) => h("div", "", h("b", "", value), h("small", "", label));
  const rows = [
    ["Skill over recurrence", percent(s.over_recurrence.skill), range(s.over_recurrence.interval)],
    ["Skill over frequency", percent(s.over_frequency.skill), range(s.over_frequency.interval)],
    ["Each week's 20 likeliest came true", percent(s.hit_rate), range(s.interval)],
    ["The same, by recurrence", percent(s.baseline.hit_rate), range(s.baseline.interval)],
  ];
  return h(
    "div",
    "score",
    h(
      "div",
      "stack",
      title,
      h(
        "div",
        "figures",
        figure(number(s.came_true), "came true"),
        figure(number(s.settled), "settled"),
        figure(number(s.open), "open"),
        figure(s.hits ? duration(s.lead_seconds) : "–", "mean lead"),
      ),
      table(["Measure", "Figure", "95% interval"], rows),
      h("p", "note", "Skill is the share of a baseline's error that is saved. Recurrence goes by each scope's own past."),
    ),
    h("div", "", h("h3", "", "Calibration"), calibrationChart(s.calibration)),
  );
}

/** @param {Status} f */
function feedState(f) {
  if (!f.followed) return h("span", "badge", "not followed");
  return f.failures ? h("span", "badge bad", count(f.failures, "failure")) : h("span", "badge good", "ok");
}

/** @param {Status[]} list */
function feeds(list) {
  if (!list.length) return h("p", "note", "No feed is followed. ", code("ensue run --follow ADDRESS"), " adds one.");
  const rows = list
    .toSorted((a, b) => Number(b.followed) - Number(a.followed) || b.failures - a.failures)
    .map((f) => [
      [
        h("span", "address", f.address),
        !!f.title && h("small", "", f.title),
        f.rejected > 0 && h("small", "", `${count(f.rejected, "item")} rejected`),
        f.followed && f.failures > 0 && h("small", "", f.last_error),
      ],
      feedState(f),
      time(f.last_success) ?? "never",
      number(f.sent),
    ]);
  return table(["Feed", "State", "Last success", "Items"], rows);
}

/** @param {Overview} o */
function letters(o) {
  if (!o.dead_letters) return h("p", "note", "No record has failed.");
  const rows = o.letters.map((l) => [code(l.ref), [h("span", "address", l.id), h("small", "", l.reason)], l.stage, time(l.time)]);
  const cures = [code("ensue dlq retry REF"), " sends one back, and ", code("ensue dlq dismiss REF"), " takes one off the list."];
  return [table(["Ref", "Document and reason", "Stage", "When"], rows), h("p", "note", `${count(o.dead_letters, "record")}. `, cures)];
}

/** @param {Overview} o */
function models(o) {
  const inUse = () => h("span", "badge good", "in use");
  const bundled = o.in_use.filter((name) => !o.published.some((m) => m.id === name)).map((name) => [code(name), inUse(), "bundled", "–"]);
  const published = o.published
    .toReversed()
    .map((m) => [
      code(m.id),
      o.in_use.includes(m.id) && inUse(),
      time(m.time),
      m.trial ? `${percent(m.trial.recall)} against ${percent(m.trial.rival_recall)}` : "–",
    ]);
  return table(["Model", "State", "Made", "Held-out recall"], [...published, ...bundled]);
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export function operations(query, signal) {
  const backfill = query.has("backfill");
  const [now, rest] = [h("div", "stack"), h("div", "stack")];
  let overview = call("pipeline", {}, signal);
  const lags = () => Promise.all([call("lag", {}, signal), overview]);
  const quick = loader(now, signal, lags, ([lag, { stages }]) => {
    const diagram = h(
      "div",
      { class: "scroll flow", tabindex: 0 },
      h("div", "node source", h("b", "", "source"), h("small", "", "writes documents")),
      flow("documents", stages, lag.stages),
    );
    return [panel("Pipeline", diagram), panel("Lag", lagChart(lag))];
  });
  // The place above says why, if the overview fails.
  const scores = () =>
    overview.then(
      async (o) => ({ o, board: await call("scores", { backfill }, signal) }),
      () => null,
    );
  const slow = loader(rest, signal, scores, (data) => {
    if (!data) return null;
    const { o, board } = data;
    const other = h("a", { href: href("operations", { backfill: !backfill }) }, backfill ? "See that of live news" : "See that of replays");
    const state = h(
      "p",
      "note",
      board.catching_up && "Older records are still being read. ",
      !board.scores.length && "Nothing has been forecast yet. ",
      other,
    );
    return [
      panel(backfill ? "Scoreboard of replays" : "Scoreboard", board.scores.map(score), state),
      h("div", "pair", panel("Feeds", feeds(o.feeds)), panel("Models", models(o))),
      panel("Dead letters", letters(o)),
    ];
  });
  (async () => {
    for (let turn = 0; !signal.aborted && !now.querySelector("form"); turn++) {
      const whole = turn % 5 === 0 || now.querySelector(".failed");
      if (turn === 0 || !document.hidden) {
        if (turn && whole) overview = call("pipeline", {}, signal);
        await Promise.all([quick(), whole && slow()]);
      }
      await sleep(2000);
    }
  })();
  return [h("div", "heading", h("h1", "", "Operations")), h("div", "stack", now, rest)];
}
