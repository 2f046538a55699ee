// The list of cues, and the palette of fonts that they use.

import { button, byId, capitalised, counted, dot, el, hueOf } from "./dom.js";
import { clock, linesOf, roleOf, run } from "./stage.js";
import { licenceOf } from "./type.js";

const EMOTIONS = ["neutral", "happy", "angry", "sad"];

export const hasOwnFont = (cue) => cue.origin.typed?.includes("font") ?? false;

/** `on` holds what to call: `seek(at)`, `emotion(at, name)`, `font(at)` and `role(name, cues)`. */
export function showCues(styled, on) {
  const list = byId("cues");
  const { cues, drawn, faces } = styled;
  const rows = [...list.children];
  const emotions = [...new Set([...EMOTIONS, ...cues.flatMap((cue) => Object.keys(cue.emotion))])];
  keepingFocus(() => {
    // A film has thousands of cues, and an edit changes a few.
    cues.forEach((cue, at) => {
      const runs = drawn[at].lines.map((line) => line.map((each) => faces[each.face].source));
      const key = JSON.stringify([cue, runs, emotions]);
      if (rows[at]?.key === key) return;
      const row = Object.assign(cueRow(styled, at, emotions, on), { key });
      if (rows[at]) rows[at].replaceWith(row);
      else list.append(row);
    });
    for (const row of rows.slice(cues.length)) row.remove();
    byId("palette").replaceChildren(...swatches(styled, on));
  });
  byId("count").textContent = counted(cues.length, "cue");
}

export function markCues(positions) {
  const list = byId("cues");
  for (const row of list.querySelectorAll("[aria-current]")) row.ariaCurrent = null;
  for (const at of positions) list.children[at].ariaCurrent = "true";
}

function keepingFocus(redraw) {
  const { id } = document.activeElement;
  redraw();
  if (id) byId(id)?.focus({ preventScroll: true });
}

function cueRow({ cues, drawn, faces }, at, emotions, on) {
  const [cue, role] = [cues[at], roleOf(cues[at])];
  const odds = Object.entries(cue.emotion).map(([name, p]) => `${name} ${Math.round(p * 100)}%`);
  const emotion = el(
    "select",
    {
      id: `emotion-${at}`,
      title: odds.join(", "),
      "aria-label": `Emotion of cue ${at + 1}`,
      onchange: ({ target }) => on.emotion(at, target.value),
    },
    emotions.map((name) => new Option(capitalised(name), name, false, name === role)),
  );
  const font = button("link", cue.font + (hasOwnFont(cue) ? " · pinned" : ""), () => on.font(at), {
    id: `font-${at}`,
    "aria-label": `Font of cue ${at + 1}: ${cue.font}`,
  });
  return el(
    "li.cue",
    { "--hue": hueOf(role) },
    el("header", {}, el("time", {}, clock(cue.start)), dot(role), emotion, font),
    button("words", linesOf(drawn[at], faces), () => on.seek(at), { id: `words-${at}` }),
  );
}

/** One for each emotion and font that go together. */
function swatches({ cues, drawn, faces }, on) {
  const groups = new Map();
  cues.forEach((cue, at) => {
    if (hasOwnFont(cue)) return;
    const key = JSON.stringify([roleOf(cue), cue.font]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(at);
  });
  return [...groups.values()].map((members) => {
    const [first] = members;
    const [role, face] = [roleOf(cues[first]), faces[drawn[first].face]];
    const contents = [
      el("span", {}, dot(role), capitalised(role)),
      el("span.words", {}, run(face.name, face)),
      el("small.quiet", {}, `${counted(members.length, "cue")} · ${licenceOf(face)}`),
    ];
    return button("swatch", contents, () => on.role(role, members), {
      id: `swatch-${first}`,
      "aria-label": `Font of ${role} cues: ${face.name}`,
    });
  });
}
