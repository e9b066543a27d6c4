import { call, loader } from "./api.js";
import { article, legend } from "./article.js";
import { empty, fill, h, panel } from "./dom.js";
import { expectations, scenarios } from "./forecast.js";

const madeUp = {
  title: "Gunmen rob jeweller in Dunmere",
  text: "Two masked men robbed a jeweller's shop in Dunmere on Friday. They threatened the owner, Mira Holt, and smashed the display cases. A guard was wounded when one of the men fired a pistol. The robbers fled in a stolen van, which police later found near the harbour.",
};

/** @param {Explained} p */
function result(p) {
  if (!p.article || p.next.length + p.missing.length === 0) return empty("No predictions", p.note || "There is too little to go on.");
  return h(
    "div",
    "split",
    h(
      "div",
      "stack side",
      panel("What comes next", expectations(p.next, true)),
      p.missing.length > 0 && panel("What may be missing", expectations(p.missing.slice(0, 5), true)),
    ),
    h(
      "section",
      "stack",
      h("div", "heading", h("h2", "", "As ensue reads it"), legend()),
      h("div", "panel report", p.title && h("h3", "", p.title), h("p", "chips", scenarios(p.scenarios, false)), article(p.article).element),
    ),
  );
}

/**
 * @param {URLSearchParams} _
 * @param {AbortSignal} signal
 */
export function tryIt(_, signal) {
  const [title, text] = [h("input", { maxlength: 1000 }), h("textarea", { rows: 6, required: true })];
  const place = h(
    "div",
    { "aria-live": "polite" },
    empty("Paste an article above", "Its events, its gaps and what may follow appear here. Nothing is stored."),
  );
  const predict = loader(place, signal, () => call("predict", { article: true }, signal, { title: title.value, text: text.value }), result);
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    fill(place);
    predict();
  };
  const sample = () => {
    [title.value, text.value] = [madeUp.title, madeUp.text];
    form.requestSubmit();
  };
  const form = h(
    "form",
    { class: "panel stack paste", onsubmit },
    h("label", "", "Headline, if it has one", title),
    h("label", "", "Article", text),
    h("div", "controls", h("button", "primary", "Predict"), h("button", { type: "button", onclick: sample }, "Use a made-up example")),
  );
  return [h("div", "heading", h("h1", "", "Try it")), form, place];
}
