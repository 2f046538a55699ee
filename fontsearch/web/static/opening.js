// Opening subtitles, recordings and house styles, and going back to work that the browser kept.

import { post } from "./api.js";
import { button, byId, counted, el } from "./dom.js";
import { offerEncodings } from "./encodings.js";
import { forget, keptWorks } from "./kept.js";
import { attempting, tell } from "./notices.js";
import { options, refuseLarge } from "./options.js";
import { videoOf } from "./recording.js";
import { cancel, waitFor } from "./tasks.js";
import { transcribe } from "./voices.js";
import { apply, bodyOf, open, setVideo, state, USUAL_FRAME } from "./work.js";

const RECORDING = /\.(mkv|mp4|m4[av]|mov|webm|avi|m2?ts|mxf|og[agv]|opus|mp3|wav|flac|aac)$/i;
const isRecording = (file) => /^(video|audio)\//.test(file.type) || RECORDING.test(file.name);
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** What a JSON file holds, or else nothing. */
async function jsonOf(file) {
  if (!/\.json$/i.test(file.name)) return {};
  return (await new Response(file).json().catch(() => null)) ?? {};
}

async function sorted(files) {
  const kinds = { recording: [], "subtitle file": [], "house style": [] };
  for (const file of files) {
    if (file.type.startsWith("image/")) {
      throw new Error(`${file.name}: is a picture; choose a video, or ${options.inputs.names}`);
    }
    if (isRecording(file)) {
      kinds.recording.push(file);
      continue;
    }
    refuseLarge("subtitles", file);
    const { cues, look, palette } = await jsonOf(file);
    kinds[!cues && (look || palette) ? "house style" : "subtitle file"].push(file);
  }
  for (const [kind, [first, second]] of Object.entries(kinds)) {
    if (second) throw new Error(`${first.name}, ${second.name}: choose one ${kind} at a time`);
  }
  return Object.values(kinds).map(([first]) => first);
}

async function workOf(file, encoding) {
  const { name } = file;
  const read = await post("/api/captions/read", { name, encoding }, file);
  const { cues, notes, look, palette, source } = read;
  if (!cues.length) throw new Error(`${name}: holds no cues; choose another file`);
  // A draft of this page also has its pinned fonts, and marks the cues that were edited.
  const draft = await jsonOf(file);
  const marked = new Set(draft.cues?.filter((cue) => cue.edited).map((cue) => cue.start));
  for (const cue of cues) if (marked.has(cue.start)) cue.edited = true;
  const fonts = draft.pinned ?? {};
  return [{ id: newId(), name, cues, fonts, look, palette, source }, notes];
}

let queue = Promise.resolve();

/** Drops are taken in turn, since a video and its subtitles often come one after the other. */
export async function openFiles(files, encoding) {
  queue = queue.then(attempting(() => openTogether(files, encoding)));
  const spoken = await queue;
  offerEncodings((chosen) => openFiles(files, chosen));
  if (spoken) await attempting(transcribe)();
}

export function changeVideo(video) {
  cancel("transcribe", "judge");
  setVideo(video);
}

function firstStyling(work, more) {
  const style = () => post("/api/captions/style", {}, bodyOf(work, more));
  // A draft's pinned font may have left the library. Its cues then get another, as in the command.
  const styling = style().catch((error) => {
    if (!Object.keys(work.fonts).length) throw error;
    work.fonts = {};
    return style();
  });
  return waitFor("Judging the cues' emotions…", styling);
}

/** Nothing changes until every file has been read. True if there is a recording to transcribe. */
async function openTogether(files, encoding) {
  const [recording, subtitles, house] = await sorted(files);
  const style = house && { house_style: await house.text() };
  if (house && !(recording || subtitles || state.work)) {
    throw new Error(`${house.name}: is a house style; open it with subtitles or a video`);
  }
  const [read, notes] = subtitles ? await workOf(subtitles, encoding) : [null, []];
  const video = recording ? await videoOf(recording) : state.video?.file ? state.video : null;
  if (recording && !video) return;
  const spoken = recording && !read && !state.work?.cues.length;
  if (read || spoken) {
    const work = read ?? { id: newId(), name: recording.name, cues: [], fonts: {} };
    const styled = await firstStyling(work, { frame: video?.frame, ...style });
    const earlier = leave();
    open(work, video && { ...video, before: work.look?.frame ?? USUAL_FRAME }, styled);
    const kept = earlier && `Your work on ${earlier.name} is kept; Close lists it.`;
    tell(...notes, ...styled.notes, kept);
    return spoken;
  }
  if (house) await apply(style, { fonts: {} });
  if (recording) changeVideo(video);
}

/** The open work, if it has changes and so stays in the browser. */
function leave() {
  const { work } = state;
  cancel("transcribe", "judge");
  if (work && !work.touched) forget(work.id);
  return work?.touched ? work : null;
}

function resume({ work, video }) {
  // Another tab may have it open. With an id each, neither writes over the other.
  open({ ...work, id: newId() }, video);
  forget(work.id);
  if (work.touched) tell(`Your work on ${work.name} was restored.`);
}

export async function close() {
  leave();
  open(null, null);
  await listKept();
}

async function listKept() {
  const row = (record) => {
    const { id, name, cues } = record.work;
    const when = new Date(record.time).toLocaleString();
    const remove = async () => {
      if (confirm(`Discard your changes to ${name}?`)) await forget(id).then(listKept);
    };
    return el(
      "li.buttons",
      {},
      button("button", `Continue ${name}`, () => resume(record)),
      el("span.quiet", {}, `${counted(cues.length, "cue")} · ${when}`),
      button("link", "Discard", remove, { "aria-label": `Discard ${name}` }),
    );
  };
  const records = (await keptWorks()).filter(({ work }) => work.touched);
  byId("kept").replaceChildren(...records.map(row));
}

/** This tab's own work, or else the latest that has changes, unless the user had closed it. */
export async function restore() {
  const [own, records] = [history.state?.work, await keptWorks()];
  const wanted = records.filter(({ work }) => work.touched || work.id === own);
  const record = wanted.find(({ work }) => work.id === own) ?? wanted[0];
  for (const each of records) if (!wanted.includes(each)) forget(each.work.id);
  if (state.work) return;
  if (record && own !== null) resume(record);
  else await listKept();
}
