// The list of cues, and the palette of fonts that they use.

import { arrange, button, byId, capitalised, counted, dot, el, hueOf } from "./dom.js";
import { automatic, doubtsOf, isCorrected } from "./editing.js";
import { options } from "./options.js";
import { pickFont } from "./picker.js";
import { clock, linesOf, run } from "./stage.js";
import { licenceOf } from "./type.js";
import { changed, drawingOf, edit, replace, roleOf, select, state } from "./work.js";

const EMOTIONS = ["neutral", "happy", "angry", "sad"];
const LABELS = { emotion: "Emotion of cue", font: "Font of cue", automatic: "Make automatic: cue" };

// A film has thousands of cues, and an edit changes a few.
const rows = new WeakMap();
const list = byId("cues");

const hasOwnFont = (cue) => cue.origin?.typed?.includes("font") ?? false;

export function showCues() {
  const { cues } = state.work;
  const { id } = document.activeElement;
  const named = new Set([...EMOTIONS, ...cues.flatMap((cue) => Object.keys(cue.emotion ?? {}))]);
  const rowOf = (cue, at) => {
    if (!rows.has(cue)) rows.set(cue, cueRow(cue, [...named]));
    return numbered(rows.get(cue), at, cue);
  };
  arrange(list, cues.map(rowOf));
  byId("palette").replaceChildren(...swatches(cues));
  byId("count").textContent = counted(cues.length, "cue");
  if (id) byId(id)?.focus({ preventScroll: true });
}

/** Sets `attribute` on the rows at these positions, and on no others. */
export function markCues(attribute, positions) {
  for (const row of list.querySelectorAll(`:scope > [${attribute}]`))
    row.removeAttribute(attribute);
  for (const at of positions) list.children[at]?.setAttribute(attribute, "true");
}

function numbered(row, at, cue) {
  if (row.at === at) return row;
  row.at = at;
  row.querySelector(".number").textContent = at + 1;
  for (const control of row.querySelectorAll("[name]")) {
    const { name } = control;
    control.id = `${name}-${at}`;
    if (name in LABELS) {
      control.ariaLabel = `${LABELS[name]} ${at + 1}${name === "font" ? `: ${cue.font}` : ""}`;
    }
  }
  return row;
}

function cueRow(cue, emotions) {
  const role = roleOf(cue);
  const odds = Object.entries(cue.emotion ?? {}).map(
    ([name, p]) => `${name} ${Math.round(p * 100)}%`,
  );
  const setEmotion = ({ target: { value } }) => {
    const origin = cue.origin && { ...cue.origin, emotion_from: "corrected" };
    // Undo brings this row back.
    emotion.value = role;
    replace([cue], [changed(cue, { emotion: { [value]: 1 }, origin })]);
    select(state.selected);
  };
  const emotion = el(
    "select",
    { name: "emotion", title: odds.join(", "), onchange: setEmotion },
    emotions.map((name) => new Option(capitalised(name), name, false, name === role)),
  );
  const fontName = (cue.font ?? "…") + (hasOwnFont(cue) ? " · pinned" : "");
  const font = button("link", fontName, () => pickOwnFont(row.at), { name: "font" });
  const head = [el("span.number"), el("time", {}, clock(cue.start)), dot(role), emotion, font];
  const row = el(
    "li.cue",
    { "--hue": hueOf(role) },
    el("header", {}, head),
    button("words", linesOf(cue), () => select(row.at), {
      name: "words",
      ondblclick: () => byId("cue-words").focus(),
    }),
    remarks(cue),
  );
  return row;
}

function remarks(cue) {
  const doubts = doubtsOf(cue).map((word) => word.text.trim());
  const warnings = (cue.problems ?? []).map((name) => capitalised(name));
  const title = (cue.problems ?? []).map((name) => options.problems[name]).join(", ");
  if (doubts.length) warnings.push(`Doubtful: ${doubts.join(", ")}`);
  const back = () => automatic(cue);
  const parts = [
    warnings.length > 0 && el("span.warning", { title }, warnings.join(" · ")),
    (cue.edited || isCorrected(cue)) && el("span.corrected", {}, "Corrected"),
    isCorrected(cue) && button("link", "Make automatic", back, { name: "automatic" }),
  ].filter(Boolean);
  return parts.length ? el("footer", {}, parts) : null;
}

export function pickOwnFont(at) {
  select(at);
  const shown = state.work.cues[at];
  pickFont(`A font for cue ${at + 1}`, roleOf(shown), shown.lines.join(" "), (font) => {
    const cue = state.work.cues[state.selected];
    const others = cue.origin?.typed?.filter((field) => field !== "font") ?? [];
    // Saying so pins it even when it is the font that the cue has already.
    const pin = font
      ? { typed: [...others, "font"], face: [font.id, font.face.style] }
      : { typed: others };
    const origin = cue.origin && { ...cue.origin, ...pin };
    replace([cue], [changed(cue, { font: font?.name ?? null, origin })]);
  });
}

function pickRoleFont(role, first) {
  const { id } = drawingOf(first).face;
  const isMember = (cue) => roleOf(cue) === role && !hasOwnFont(cue) && cue.font === first.font;
  select(state.work.cues.indexOf(first));
  pickFont(`A font for ${role} cues`, role, first.lines.join(" "), (font) => {
    const { cues, fonts, palette } = state.work;
    const others = (fonts[role] ?? []).filter((pin) => pin !== id);
    const pins = font ? [font.id, ...others] : others;
    edit({
      fonts: { ...fonts, [role]: pins.length ? pins : undefined },
      palette: { ...palette, [role]: undefined },
      cues: cues.map((cue) => (!font && isMember(cue) ? changed(cue, { font: null }) : cue)),
    });
  });
}

/** One for each emotion and font that go together. */
function swatches(cues) {
  const following = cues.filter((cue) => !hasOwnFont(cue) && drawingOf(cue).face);
  const groups = Map.groupBy(following, (cue) => `${roleOf(cue)} ${drawingOf(cue).face.name}`);
  return [...groups.values()].map((members) => {
    const [first] = members;
    const [role, { face }] = [roleOf(first), drawingOf(first)];
    const contents = [
      el("span", {}, dot(role), capitalised(role)),
      el("span.words", {}, run({ text: face.name, face })),
      el("small.quiet", {}, `${counted(members.length, "cue")} · ${licenceOf(face)}`),
    ];
    return button("swatch", contents, () => pickRoleFont(role, first), {
      id: `swatch-${cues.indexOf(first)}`,
      "aria-label": `Font of ${role} cues: ${face.name}`,
    });
  });
}
