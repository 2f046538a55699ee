// The editing state, in one place. A work and its cues are never changed, only replaced, so undo is
// a list of earlier works. An edit shows and is kept at once; the server then styles it.

import { call, post } from "./api.js";
import { coalesced } from "./dom.js";
import { keep } from "./kept.js";
import { fail, tell } from "./notices.js";

const MOST_UNDOS = 200;
export const USUAL_FRAME = [1920, 1080];

/** `work` has `id`, `name`, `cues`, `fonts`, `look`, `palette`, `source`, `sensitivity` and
 * `touched`. `video` has `name`, `frame`, the frame `before` it and, until a reload, its `file`. */
export const state = { work: null, video: null, selected: 0, layout: null, summary: [] };
export const changes = new EventTarget();

const drawings = new WeakMap();
let [past, future] = [[], []];
let typing = false;
let fresh = null; // The work that the latest edit made, until the server has seen it.
let accepted = null; // The latest work that the server styled.
let told = new Set();

/** How a cue is laid out. One that was just edited has only the `face` that it had. */
export const drawingOf = (cue) => drawings.get(cue) ?? {};
export const selectedCue = () => state.work?.cues[state.selected];
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

export function roleOf({ emotion, origin }) {
  const [[likeliest, odds]] = Object.entries(emotion ?? { neutral: 1 }).sort(
    ([, a], [, b]) => b - a,
  );
  // An emotion that was just set shows before the server has given it its role.
  return origin?.emotion_from === "corrected" && odds === 1
    ? likeliest
    : (origin?.role ?? likeliest);
}

/** The one that was chosen, or else the one that the cues were styled with. */
export const sensitivityOf = ({ sensitivity, cues }) =>
  sensitivity ?? cues.find((cue) => cue.origin)?.origin.sensitivity;

export function bodyOf(work, more = {}) {
  const { cues, fonts, look, palette, source } = work;
  const [frame, sensitivity] = [state.video?.frame, sensitivityOf(work)];
  return JSON.stringify({ cues, fonts, look, palette, source, frame, sensitivity, ...more });
}

/** The cue file. It is made here, so that it can be saved with the server down. */
export function draftText() {
  const { cues, fonts, look, palette, source } = state.work;
  const head = { format: 1, look: { frame: USUAL_FRAME, ...look }, palette, pinned: fonts, source };
  const rows = cues.filter((cue) => cue.lines.length).map((cue) => JSON.stringify(cue));
  return `${JSON.stringify(head).slice(0, -1)},\n"cues": [\n${rows.join(",\n")}\n]}\n`;
}

function show(work, selected = selectedCue()) {
  const at = work?.cues.indexOf(selected) ?? 0;
  const near = at < 0 ? work.cues.findIndex((cue) => cue.start >= selected?.start) : at;
  state.work = work;
  state.selected = near < 0 && selected ? Math.max(work.cues.length - 1, 0) : Math.max(near, 0);
  if (work) keep(work, state.video);
  changes.dispatchEvent(new Event("work"));
}

export function select(at) {
  state.selected = Math.max(Math.min(at, state.work.cues.length - 1), 0);
  changes.dispatchEvent(new Event("selection"));
}

/** Takes the place of the open work, with `styled` as the server's answer for it if there is one. */
export function open(work, video, styled) {
  [past, future, typing, fresh, told] = [[], [], false, null, new Set()];
  Object.assign(state, { video, layout: null, summary: [] });
  show(styled ? settled(work, styled) : work, null);
  if (work && !styled) restyle();
}

export function setVideo(video) {
  const before = state.video?.before ?? state.work.look?.frame ?? USUAL_FRAME;
  state.video = video && { ...video, before };
  // Sizes follow from the frame that they were set in. With no video, undo must not bring its back.
  const framed = (work) => ({
    ...work,
    look: { frame: before, ...work.look },
    reframe: video?.frame ? undefined : before,
  });
  [past, future] = [past.map(framed), future.map(framed)];
  show(framed(state.work));
  restyle();
}

/** One step that can be undone. While `isTyping`, steps join and styling waits for `doneTyping`. */
export function edit(fields, { select, isTyping = false } = {}) {
  if (!(typing && isTyping)) past = [...past.slice(1 - MOST_UNDOS), state.work];
  [future, typing] = [[], isTyping];
  fresh = { ...state.work, ...fields, touched: true };
  show(fresh, select);
  restyle();
}

/** Puts `cues` in the place of the `olds`, and selects the first. */
export function replace(olds, cues, options) {
  const [all, gone] = [state.work.cues, new Set(olds)];
  const at = olds.length ? all.indexOf(olds[0]) : all.length;
  const kept = all.filter((cue) => !gone.has(cue)).toSpliced(at, 0, ...cues);
  const select = cues[0] ?? kept[Math.min(at, kept.length - 1)];
  edit({ cues: kept.sort((a, b) => a.start - b.start) }, { select, ...options });
}

/** A copy of a cue with other fields. */
export function changed(cue, fields) {
  const copy = { ...cue, ...fields };
  drawings.set(copy, { face: drawingOf(cue).face });
  return copy;
}

export function doneTyping() {
  if (!typing) return;
  typing = false;
  restyle();
}

function step(from, to) {
  if (!from.length) return;
  typing = false;
  to.push(state.work);
  const [now, work] = [new Set(state.work.cues), { ...from.pop(), touched: true }];
  const differing = work.cues.filter((cue) => !now.has(cue));
  show(work, differing.length && differing.length < 3 ? differing[0] : undefined);
  restyle();
}

export const undo = () => step(past, future);
export const redo = () => step(future, past);

/** An edit that only the server can make. `more` goes with the request, and `fields` in the work. */
export async function apply(more, fields = {}) {
  for (;;) {
    const { work } = state;
    const next = { ...work, ...fields };
    const styled = await post("/api/captions/style", {}, bodyOf(next, more));
    if (state.work === work) return edit(settled(next, styled));
    if (state.work?.id !== work.id) return;
  }
}

export const restyle = coalesced(async () => {
  const { work } = state;
  if (typing || !work || work === accepted) return;
  const more = work.reframe && { frame: work.reframe };
  try {
    const styled = await post("/api/captions/style", {}, bodyOf(work, more));
    if (state.work === work) show(settled(work, styled));
  } catch (error) {
    // An edit that the server refuses is undone. One that it never saw stays.
    const refused = await call("/api/ping").catch(() => false);
    if (state.work !== work) return;
    fail(error.message);
    if (refused && work === fresh) undo();
  }
});

/** The work with the server's answer. A cue that is the same stays the same object. */
function settled(work, styled) {
  const known = new Map(work.cues.map((cue) => [drawingOf(cue).key, cue]));
  const edited = work.cues.filter((cue) => cue.edited);
  const cues = styled.cues.map((cue, at) => {
    // The server keeps no such mark, and may have split the cue.
    if (edited.some(({ start, end }) => start <= cue.start && cue.end <= end)) cue.edited = true;
    const drawn = styled.drawn[at];
    const withFace = (run) => ({ ...run, face: styled.faces[run.face] });
    const lines = drawn.lines.map((line) => line.map(withFace));
    const sources = lines.flat().map((run) => run.face.source);
    const key = JSON.stringify([cue, drawn, sources]);
    const same = known.get(key) ?? cue;
    known.delete(key);
    drawings.set(same, { ...withFace(drawn), lines, key });
    return same;
  });
  Object.assign(state, { layout: styled.look, summary: styled.summary });
  tell(...styled.notes.filter((note) => !told.has(note)));
  told = new Set(styled.notes);
  accepted = { ...work, ...styled.kept, cues, reframe: undefined };
  return accepted;
}
