// What can be done to the selected cue, and the fields that show it.

import { post } from "./api.js";
import { byId } from "./dom.js";
import { attempting, fail, tell } from "./notices.js";
import { clock } from "./stage.js";
import { changed, doneTyping, replace, select, selectedCue, state } from "./work.js";

const NEW_CUE_SECONDS = 2;
const GAP = 0.09;
const TIME = /^(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?)$/;

const words = byId("cue-words");
const rounded = (seconds) => Math.round(seconds * 1000) / 1000;

export const doubtsOf = (cue) => (cue.words ?? []).filter((word) => word.doubted);

export const isCorrected = (cue) =>
  cue.origin?.emotion_from === "corrected" || Boolean(cue.origin?.typed?.length);

/** Whoever retypes a cue has checked its doubtful words. */
export function retyped(cue, text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const checked = cue.words?.map((word) => ({ ...word, doubted: false }));
  return changed(cue, { lines, words: checked, edited: true });
}

export function showSelected() {
  const cue = selectedCue();
  byId("cue-fields").disabled = !cue;
  byId("cue-title").textContent = cue ? `Cue ${state.selected + 1}` : "No cues";
  const text = cue?.lines.join("\n") ?? "";
  // What is being typed has blank lines and a cursor, which the cue has not.
  if (retyped({}, words.value).lines.join("\n") !== text) words.value = text;
  for (const edge of ["start", "end"]) {
    const [field, time] = [byId(`cue-${edge}`), cue ? clock(cue[edge], 3) : ""];
    if (field.defaultValue !== time || field !== document.activeElement) field.value = time;
    field.defaultValue = time;
  }
}

/** A start that passes the end takes the end along. */
export function setTime(edge, seconds) {
  const cue = selectedCue();
  const times = { start: cue.start, end: cue.end, [edge]: rounded(seconds) };
  if (edge === "start" && times.start >= cue.end)
    times.end = rounded(seconds + cue.end - cue.start);
  if (times.end > times.start) return replace([cue], [changed(cue, { ...times, edited: true })]);
  fail(`Cue ${state.selected + 1}: would end before it starts; give a later end`);
}

/** After the selected cue, or at `time` if no cue is there. */
export function insert(time) {
  const { cues } = state.work;
  const taken = cues.some((cue) => cue.start <= time && time < cue.end);
  const start = rounded(taken ? selectedCue().end + GAP : time);
  const room = (cues.find((cue) => cue.start > start)?.start ?? Infinity) - GAP - start;
  const end = rounded(start + (room < 0.5 ? 1 : Math.min(room, NEW_CUE_SECONDS)));
  words.blur();
  replace([], [{ start, end, lines: [], edited: true }], { isTyping: true });
  words.focus();
}

export const remove = () => replace([selectedCue()], []);

async function rework(action, count, parameters) {
  const olds = state.work.cues.slice(state.selected, state.selected + count);
  if (olds.length < count) return tell("There is no later cue to merge with.");
  const body = JSON.stringify({ cues: olds });
  const { cues } = await post(`/api/captions/${action}`, parameters, body);
  // Styling may have answered meanwhile, with the same words in other cues.
  const within = ({ start, end }) => olds.some((old) => old.start <= start && end <= old.end);
  const letters = (some) => some.flatMap((cue) => cue.lines.join("").match(/\S/gu)).join("");
  const there = olds.every((cue) => state.work.cues.includes(cue));
  const now = there ? olds : state.work.cues.filter(within);
  if (letters(now) !== letters(olds)) return tell("The cue changed meanwhile; try again.");
  replace(
    now,
    cues.map((cue) =>
      changed(olds[0], { emphasis: [], markup: [], words: [], ...cue, edited: true }),
    ),
  );
}

/** At the cursor, if that is among the words. */
export const split = attempting(() => {
  const [before, after] = [[0, words.selectionStart], [words.selectionStart]].map(
    (range) => words.value.slice(...range).match(/\S/gu)?.length,
  );
  return rework("split", 1, { at: after && before });
});

export const merge = attempting(() => rework("merge", 2));

export function automatic(cue = selectedCue()) {
  const origin = cue.origin && { ...cue.origin, typed: [] };
  replace([cue], [changed(cue, { emotion: null, phrase: null, font: null, origin })]);
}

/** Selects the next cue that `fits`, going round. Whether there is one. */
export function selectNext(fits) {
  const { cues } = state.work;
  const later = cues.findIndex((cue, at) => at > state.selected && fits(cue));
  const at = later < 0 ? cues.findIndex(fits) : later;
  if (at >= 0) select(at);
  return at >= 0;
}

export const needsCheck = (cue) => Boolean(cue.problems?.length || doubtsOf(cue).length);

words.oninput = () => {
  replace([selectedCue()], [retyped(selectedCue(), words.value)], { isTyping: true });
};
words.onblur = doneTyping;
for (const edge of ["start", "end"]) {
  byId(`cue-${edge}`).onchange = ({ target }) => {
    const [found, hours = 0, minutes = 0, seconds] = TIME.exec(target.value.trim()) ?? [];
    if (found) setTime(edge, hours * 3600 + minutes * 60 + Number(seconds.replace(",", ".")));
    else fail(`${target.value}: is not a time; write one such as 1:02.5`);
    target.value = target.defaultValue;
  };
}
