import { h } from "./dom.js";

/** @param {number} p */
export const percent = (p) => `${(100 * p).toFixed(Math.abs(p) < 0.0995 ? 1 : 0)}%`;

/** @param {number} n */
export const number = (n) => n.toLocaleString("en");

/**
 * @param {number} n
 * @param {string} one
 */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return count(Math.round(seconds), "second");
  if (seconds < 90 * 60) return count(Math.round(seconds / 60), "minute");
  if (seconds < 47 * 3600) return count(Math.round(seconds / 3600), "hour");
  return count(Math.round(seconds / 8640) / 10, "day");
}

const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const moments = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/**
 * Midnight in UTC stands for a whole day.
 * @param {string | undefined} stamp
 */
export function time(stamp) {
  const date = new Date(stamp ?? "");
  if (Number.isNaN(date.getTime())) return null;
  return h("time", { datetime: stamp }, (stamp?.endsWith("T00:00:00Z") ? days : moments).format(date));
}

/** @param {string} frame */
export const scenario = (frame) => frame.replace(/_scenario$/, "").replaceAll("_", " ");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
