// The captions view. It holds the cues, and has the server style them again after each edit.

import { call, post } from "./api.js";
import { markCues, showCues } from "./cues.js";
import { button, byId, el } from "./dom.js";
import { pickFont } from "./picker.js";
import { Stage, roleOf } from "./stage.js";

const MEGABYTE = 1024 * 1024;
const LARGEST_SUBTITLES = 8 * MEGABYTE;
const LARGEST_RECORDING = 1024 * MEGABYTE;
const RECORDING = /\.(mkv|mp4|m4[av]|mov|webm|avi|og[agv]|opus|mp3|wav|flac|aac)$/i;

const stage = new Stage(markCues, (time) => {
  const next = work.cues.findIndex((cue) => cue.end > time);
  byId("cues").children[next]?.scrollIntoView({ block: "nearest" });
});
let work = null; // The file's name, its styled cues and the fonts that are pinned to emotions.
let unsaved = false;
let queue = Promise.resolve();

const jobOf = ({ cues, fonts, kept }) =>
  JSON.stringify({ ...kept, cues, fonts, frame: stage.frame });

function notify(message, isProblem = false) {
  byId("notice").classList.toggle("problem", isProblem);
  byId("notice").textContent = message;
}

function report(message, isProblem) {
  notify(message, isProblem);
  if (message) byId("notice").append(button("link", "Dismiss", () => notify("")));
}

/** Tasks run in turn, so that an edit is made to the cues as the one before left them. */
function attempt(doing, task) {
  queue = queue.then(async () => {
    const slow = setTimeout(() => notify(doing), 300);
    try {
      report((await task())?.join(" ") ?? "", false);
    } catch (error) {
      report(error.message, true);
    } finally {
      clearTimeout(slow);
    }
  });
}

function show(next, styled) {
  work = { ...next, cues: styled.cues };
  byId("welcome").hidden = true;
  byId("studio").hidden = false;
  byId("listen").hidden = !stage.recording;
  byId("file-name").textContent = work.name;
  showCues(styled, handlers);
  stage.show(styled);
  return styled.notes;
}

const restyle = async (next) => show(next, await post("/api/captions/style", {}, jobOf(next)));

function seek(at) {
  const { start, end } = work.cues[at];
  stage.seek(start + Math.min(0.2, (end - start) / 2));
}

/** `change` alters a copy of the work, which is kept only if the server accepts it. */
function edit(at, change) {
  attempt("Setting the cues…", async () => {
    const next = structuredClone(work);
    change(next);
    try {
      const notes = await restyle(next);
      unsaved = true;
      seek(at);
      return notes;
    } finally {
      byId(`emotion-${at}`).value = roleOf(work.cues[at]);
    }
  });
}

const handlers = {
  seek,
  emotion: (at, name) => edit(at, ({ cues }) => (cues[at].emotion = { [name]: 1 })),
  font(at) {
    const cue = work.cues[at];
    pickFont(`A font for cue ${at + 1}`, roleOf(cue), cue.lines.join(" "), (font) =>
      edit(at, ({ cues }) => {
        cues[at].font = font?.name ?? null;
        if (!font) return;
        // Saying so pins it even when it is the font that the cue has already.
        cues[at].origin.typed = [...new Set([...(cues[at].origin.typed ?? []), "font"])];
        cues[at].origin.face = [font.id, font.face.style];
      }),
    );
  },
  role(role, members) {
    const [first] = members;
    pickFont(`A font for ${role} cues`, role, work.cues[first].lines.join(" "), (font) =>
      edit(first, ({ cues, fonts }) => {
        const others = (fonts[role] ?? []).filter((id) => id !== cues[first].origin.face[0]);
        fonts[role] = font ? [font.id, ...others] : others;
        if (!font) for (const at of members) cues[at].font = null;
      }),
    );
  },
};

function refuseOver(limit, file, remedy) {
  if (file.size <= limit) return;
  const megabytes = (limit / MEGABYTE).toLocaleString("en");
  throw new Error(`${file.name}: is over the limit of ${megabytes} MB; ${remedy}`);
}

function open(files) {
  const isRecording = (file) => /^(video|audio)\//.test(file.type) || RECORDING.test(file.name);
  const [recording, subtitles] = [files.find(isRecording), files.find((f) => !isRecording(f))];
  if (!files.length) return;
  if (subtitles && unsaved && !confirm(`Discard your changes to ${work.name}?`)) return;
  attempt("Reading the cues and judging their emotions…", async () => {
    const notes = [];
    if (recording && !(await stage.load(recording))) {
      notes.push(
        `This browser cannot play ${recording.name}; convert it to MP4 or WebM to see it.`,
      );
    }
    if (!subtitles) {
      return [...notes, ...(work ? await restyle(work) : ["Now add the subtitle file."])];
    }
    const { name } = subtitles;
    refuseOver(LARGEST_SUBTITLES, subtitles, "use “fontsearch caption”");
    const read = await post("/api/captions/read", { name }, subtitles);
    if (!read.cues.length) throw new Error(`${name}: holds no cues; choose another file`);
    const kept = { look: read.look, palette: read.palette, source: read.source };
    notes.push(...read.notes, ...(await restyle({ name, cues: read.cues, fonts: {}, kept })));
    unsaved = false;
    seek(0);
    return notes;
  });
}

async function listen() {
  refuseOver(LARGEST_RECORDING, stage.recording, "use “fontsearch caption --audio”");
  const form = new FormData();
  form.append("job", new Blob([jobOf(work)]));
  form.append("recording", stage.recording);
  const notes = show(work, await post("/api/captions/listen", {}, form));
  unsaved = true;
  return ["Emotions now follow the voices too, except where you set them.", ...notes];
}

async function save(format) {
  const options = { method: "POST", body: jobOf(work) };
  const response = await call("/api/captions/save", { format, name: work.name }, options);
  const name = response.headers.get("Content-Disposition").split("''")[1];
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  unsaved = false;
  return [decodeURIComponent(response.headers.get("Fontsearch-Notes"))];
}

byId("choose").onclick = byId("another").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  open([...target.files]);
  target.value = "";
};
byId("example").onclick = () =>
  attempt("Reading the example…", async () => {
    open([new File([await (await call("/static/example.srt")).blob()], "example.srt")]);
  });
byId("listen").onclick = () => attempt("Listening to the voices…", listen);
for (const each of document.querySelectorAll("[data-save]")) {
  each.onclick = () => attempt("Writing the file…", () => save(each.dataset.save));
}
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") open([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
