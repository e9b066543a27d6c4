import { fill, h, search } from "./dom.js";

class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options) {
  const token = sessionStorage.getItem("token");
  const headers = new Headers(options.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("ensue does not answer. It may have been stopped.");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(failure.error, response.status);
}

/**
 * @template {keyof Responses} P
 * @param {P} route
 * @param {import("./dom.js").Query} query with an id if the route has one
 * @param {AbortSignal} signal
 * @param {object} [body]
 * @returns {Promise<Responses[P]>}
 */
export async function call(route, { id, ...query }, signal, body) {
  const path = route.replace("{id}", () => encodeURIComponent(id ?? "")) + search(query);
  const post = { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return (await request(path, { signal, ...(body && post) })).json();
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Calls changed soon after new predictions, and at most once a second. EventSource could not send the token.
 * @param {string} story only that one, if it is not empty
 * @param {AbortSignal} signal
 * @param {() => void} changed
 * @param {(connected: boolean) => void} connected
 */
export async function watch(story, signal, changed, connected = () => {}) {
  let due = false;
  const soon = async () => {
    if (due) return;
    due = true;
    await sleep(1000);
    due = false;
    if (!signal.aborted) changed();
  };
  while (!signal.aborted) {
    // A browser has few connections for a host, so a hidden tab gives its own up.
    const hidden = new AbortController();
    document.addEventListener("visibilitychange", () => hidden.abort(), { once: true, signal: hidden.signal });
    try {
      if (document.hidden) continue;
      const response = await request(`stream${search({ story })}`, { signal: AbortSignal.any([signal, hidden.signal]) });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      connected(true);
      soon();
      for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
        if (part.value.includes("data:")) soon();
      }
    } catch {
      connected(false);
    } finally {
      hidden.abort();
      await sleep(2000);
    }
  }
}

function signIn() {
  const input = h("input", { type: "password", required: true, autocomplete: "current-password", pattern: "[ -~]+" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem("token", input.value.trim());
    location.reload();
  };
  return h(
    "form",
    { class: "empty", onsubmit },
    h("strong", { role: "alert" }, sessionStorage.getItem("token") ? "That token is wrong" : "This console needs a token"),
    h("p", "", "It is the value of ENSUE_TOKEN on the server. This tab keeps it until you close it."),
    h("div", "controls", h("label", "", "Token ", input), h("button", "primary", "Sign in")),
  );
}

/**
 * @param {Error} error
 * @param {() => void} onclick
 */
function failure(error, onclick) {
  if (error instanceof Refusal && error.status === 401) return signIn();
  return h(
    "div",
    { class: "empty failed", role: "alert" },
    h("strong", "", "That did not load"),
    h("p", "", error.message),
    h("button", { onclick }, "Try again"),
  );
}

/**
 * Replaces what a place shows, and keeps the focus and what was scrolled.
 * @param {HTMLElement} place
 * @param {import("./dom.js").Child} content
 */
function swap(place, content) {
  const stops = () => [...place.querySelectorAll("a, button, summary, [tabindex]")];
  const boxes = () => [...place.querySelectorAll(".scroll")];
  const focused = document.activeElement ? stops().indexOf(document.activeElement) : -1;
  const scrolled = boxes().map((box) => ({ left: box.scrollLeft, top: box.scrollTop }));
  fill(place, content);
  for (const [i, box] of boxes().entries()) box.scrollTo(scrolled[i]);
  const again = stops()[focused];
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * Returns a function that draws what load gives in a place, or why it cannot. The place shows that it is loading
 * only while it is empty, and is left alone if nothing has changed.
 * @template T
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} load
 * @param {(data: T) => import("./dom.js").Child} draw
 */
export function loader(place, signal, load, draw) {
  let [turn, shown] = [0, ""];
  const refresh = async () => {
    const mine = ++turn;
    if (!place.firstChild) {
      shown = "";
      fill(place, h("div", { class: "loading", role: "status" }, "Loading…"));
    }
    const outcome = await load().then(
      (data) => ({ key: JSON.stringify(data), content: () => draw(data) }),
      (error) => ({ key: String(error), content: () => failure(error, refresh) }),
    );
    if (signal.aborted || mine !== turn || outcome.key === shown) return;
    shown = outcome.key;
    swap(place, outcome.content());
  };
  return refresh;
}
