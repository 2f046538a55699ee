// What stands above the results: the question, and how it was understood.

import { button, byId, capitalised, dot, el } from "./dom.js";
import { felt } from "./query.js";

export function showTitle(asked, modelName) {
  const feelings = felt(asked).sort(([, a], [, b]) => b - a);
  const total = feelings.reduce((sum, [, weight]) => sum + weight, 0);
  const share = (weight) => (feelings.length > 1 ? ` ${Math.round((weight / total) * 100)}%` : "");
  let parts = feelings.map(([word, weight]) => [dot(word), capitalised(word) + share(weight)]);
  if (asked.phrase.trim()) parts.push([`“${asked.phrase.trim()}”`]);
  if (!parts.length) parts = [["Best known first"]];
  if (asked.like) parts = [[`More like ${modelName}`]];
  if (asked.view) parts = [["Your shortlist"]];
  byId("title").replaceChildren(...parts.map((part) => el("span", {}, part)));
}

/** `on` holds what to call: `tag(word)` and `respell(typed, meant)`. */
export function showReading(reading, on) {
  const { like = [], unlike = [], tags = [], refused = [], scripts = [] } = reading ?? {};
  const { corrections = {}, unknown = [], letters = "" } = reading ?? {};
  const fact = (words) => el("span.chip", {}, words);
  const chips = [
    like.map((name) => fact(`like ${name}`)),
    tags.map((tag) => button("chip", tag, () => on.tag(tag), { title: "Add it to the sliders" })),
    [...unlike, ...refused].map((words) => fact(`not ${words}`)),
    scripts.map((script) => fact(`in ${capitalised(script)}`)),
    letters ? fact(`with ${[...letters].join(" ")}`) : [],
    Object.entries(corrections).map(([typed, meant]) =>
      button("chip", `${meant}, for “${typed}”`, () => on.respell(typed, meant)),
    ),
  ].flat();
  const left = unknown.length
    ? [el("span", {}, `Not known, so left out: ${unknown.join(", ")}`)]
    : [];
  byId("reading").replaceChildren(...(chips.length ? ["Read as", ...chips] : []), ...left);
}

/** An error's words, with each suggestion in them as a button that calls `choose(meant, about)`. */
export function withSuggestions(message, choose) {
  const [, before, near] = /^(.*did you mean )(.+)\?$/s.exec(message) ?? [];
  if (!near) return [message];
  const [, name, , typed] = /^(\w+) (['"])(.*?)\2: /s.exec(message) ?? [];
  const choices = near
    .split(" or ")
    .map((m) => button("link", m, () => choose(m, { name, typed })));
  return [before, ...choices.flatMap((choice) => [" or ", choice]).slice(1), "?"];
}
