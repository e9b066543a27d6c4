import { empty, fill, h } from "./dom.js";
import { knowledge } from "./knowledge.js";
import { live } from "./live.js";
import { operations } from "./operations.js";
import { story } from "./story.js";
import { tryIt } from "./try.js";

/** @type {Map<string, [string, (query: URLSearchParams, signal: AbortSignal) => import("./dom.js").Child]>} */
const pages = new Map([
  ["", ["Live", live]],
  ["story", ["Story", story]],
  ["try", ["Try it", tryIt]],
  ["knowledge", ["Knowledge", knowledge]],
  ["operations", ["Operations", operations]],
]);

const lost = () => empty("There is no such page", h("a", { href: "#/" }, "Go to the live stories"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let shown = new AbortController();

function show() {
  const [name, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [title, page] = pages.get(name) ?? ["Not found", lost];
  shown.abort();
  shown = new AbortController();
  document.title = `${title} · ensue`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${name === "story" ? "" : name}` ? "page" : null;
  }
  fill(main, page(new URLSearchParams(query), shown.signal));
}

addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
document.querySelector("#skip")?.addEventListener("click", () => main.focus());
show();
