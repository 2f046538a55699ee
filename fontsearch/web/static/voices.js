// Transcribing the recording, and judging cues by its voices.

import { counted } from "./dom.js";
import { tell } from "./notices.js";
import { runOn } from "./recording.js";
import { bodyOf, changed, edit, roleOf, state } from "./work.js";

const sameness = (cue) => JSON.stringify([cue.start, cue.end, cue.lines, cue.emotion, cue.font]);
const isHeard = (cue) => cue.origin.emotion_from === "voice";

const run = (task, work, more) => runOn(task, state.video.file, bodyOf(work, more));

export async function transcribe() {
  const { name } = state.video;
  const result = await run("transcribe", state.work, { cues: [], source: null });
  if (!result) return;
  if (!result.cues.length) throw new Error(`${name}: no speech was heard; add a subtitle file`);
  const replaced = state.work.cues.length && "Undo brings back the earlier ones.";
  edit({ cues: result.cues }, { select: result.cues[0] });
  tell(`Transcribed ${counted(result.cues.length, "cue")}.`, replaced, ...result.notes);
}

export async function listen() {
  const [sent, { name }] = [state.work, state.video];
  const result = await run("judge", sent);
  if (!result) return;
  // A cue that was edited meanwhile stays as it is now.
  const place = (cue) =>
    JSON.stringify([cue.start, cue.end, cue.lines.join("").replace(/\s/g, "")]);
  const answers = new Map(result.cues.map((cue) => [place(cue), cue]));
  const untouched = new Set(sent.cues.map(sameness));
  const before = state.work.cues;
  const judged = before.map((cue) => untouched.has(sameness(cue)) && answers.get(place(cue)));
  const heard = judged.filter((cue) => cue && isHeard(cue)).length;
  const moved = judged.filter((cue, at) => cue && roleOf(cue) !== roleOf(before[at])).length;
  const own = before.filter((cue) => cue.origin?.emotion_from === "corrected").length;
  edit({ cues: before.map((cue, at) => (judged[at] ? changed(cue, judged[at]) : cue)) });
  tell(
    `Heard ${heard} of ${counted(before.length, "cue")} in ${name}; ${moved} changed emotion.`,
    own && `The ${counted(own, "emotion")} that you set stayed.`,
  );
}
