import { h, svg } from "./dom.js";
import { count, number, percent } from "./format.js";

const [left, top, right, bottom] = [50, 10, 16, 38];

/** Returns a round number at or above x, which halves well. @param {number} x */
function ceiling(x) {
  const unit = 10 ** Math.floor(Math.log10(x));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= x) ?? 10);
}

/**
 * Returns a chart with a grid, and where a point falls on it. Both axes run from 0 to 1.
 * @param {string} title
 * @param {number} width
 * @param {(share: number) => string} xLabel
 * @param {(share: number) => string} yLabel
 * @param {string} caption of the x axis
 */
function frame(title, width, xLabel, yLabel, caption) {
  const height = 240;
  /** @type {(x: number, y: number) => [number, number]} */
  const at = (x, y) => [left + x * (width - left - right), top + (1 - y) * (height - top - bottom)];
  const grid = [0, 0.5, 1].flatMap((share) => [
    svg("path", { class: "grid", d: `M${at(0, share)}L${at(1, share)}` }),
    svg("text", { x: left - 8, y: at(0, share)[1] + 4, "text-anchor": "end" }, yLabel(share)),
    svg("text", { x: at(share, 0)[0], y: height - bottom + 16, "text-anchor": ["start", "middle", "end"][2 * share] }, xLabel(share)),
  ]);
  const axis = svg("text", { x: at(0.5, 0)[0], y: height - 3, "text-anchor": "middle" }, caption);
  return { at, chart: svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }, grid, axis) };
}

/** @param {LagReport} lag */
export function lagChart({ stages, history }) {
  const end = history.at(-1)?.time ?? 0;
  const span = Math.max(60, end - (history[0]?.time ?? 0));
  const most = ceiling(Math.max(10, ...history.flatMap((sample) => Object.values(sample.messages))));
  /** @param {number} share */
  const clock = (share) => new Date(1000 * (end - (1 - share) * span)).toLocaleTimeString("en-GB");
  const width = Math.min(1180, document.documentElement.clientWidth - 70);
  const { at, chart } = frame(
    "Messages behind, for each stage",
    width,
    clock,
    (share) => number(share * most),
    "messages behind, over time",
  );
  const key = stages.map(({ stage }, i) => {
    const points = history.map((sample) => at(1 - (end - sample.time) / span, (sample.messages[stage] ?? 0) / most));
    chart.append(svg("polyline", { class: `series s${i % 6}`, points: points.join(" ") }));
    return h("span", `key s${i % 6}`, stage);
  });
  return [chart, h("p", "legend", key)];
}

/** @param {Band[]} bands */
export function calibrationChart(bands) {
  const most = ceiling(Math.max(0.02, ...bands.flatMap((b) => [b.promised, b.observed])));
  // Most probabilities are small, so both axes are on a scale of square roots.
  /** @param {number} share */
  const label = (share) => percent(share * share * most);
  const { at, chart } = frame("Observed against promised probability", 340, label, label, "promised (across) and observed (up)");
  const all = bands.reduce((sum, b) => sum + b.forecasts, 0);
  chart.append(svg("path", { class: "ideal", d: `M${at(0, 0)}L${at(1, 1)}` }));
  for (const b of bands) {
    const [cx, cy] = at(Math.sqrt(b.promised / most), Math.sqrt(b.observed / most));
    const tip = svg(
      "title",
      {},
      `${percent(b.promised)} promised and ${percent(b.observed)} observed, in ${count(b.forecasts, "forecast")}`,
    );
    chart.append(svg("circle", { cx, cy, r: 3 + 7 * Math.sqrt(b.forecasts / all) }, tip));
  }
  return chart;
}
