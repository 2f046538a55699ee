// The captions view: it shows the state in work.js, and ties the page's controls to it.

import { call } from "./api.js";
import { showCommands, startCommands } from "./commands.js";
import { markCues, showCues } from "./cues.js";
import { byId } from "./dom.js";
import { showSelected } from "./editing.js";
import { showFound } from "./finding.js";
import { isSafe } from "./kept.js";
import { showLook } from "./look.js";
import { attempting } from "./notices.js";
import { changeVideo, close, openFiles, restore } from "./opening.js";
import { options } from "./options.js";
import { save, saveHouseStyle } from "./saving.js";
import { Stage } from "./stage.js";
import { isBusy } from "./tasks.js";
import { listen, transcribe } from "./voices.js";
import { apply, changes, select, selectedCue, state } from "./work.js";

let following = false; // The selection is moving with the time, so the time must not move with it.

const stage = new Stage(
  (positions) => {
    markCues("aria-current", positions);
    const isEditing = byId("cue-fields").contains(document.activeElement);
    if (stage.playing && !isEditing && positions.length && !positions.includes(state.selected)) {
      follow(positions[0]);
    }
  },
  (time) => follow(state.work.cues.findLastIndex((cue) => cue.start <= time)),
);

function follow(at) {
  following = true;
  select(at);
  following = false;
}

function seekSelected() {
  const { start = 0, end = 0 } = selectedCue() ?? {};
  stage.seek(start + Math.min(0.2, (end - start) / 2));
}

function showSelection() {
  markCues("data-selected", [state.selected]);
  showSelected();
  showCommands();
}

function showVideo() {
  const { name = "", file, plays, unseen } = state.video ?? {};
  stage.load(file && plays ? file : null);
  byId("video-name").textContent = name;
  byId("remove-video").hidden = !name;
  byId("listen").hidden = byId("transcribe").hidden = !file;
  byId("text-only").hidden = !state.work.cues.some((cue) => cue.origin?.recording);
  const lack = unseen ? "show the picture of" : "play";
  const cannot = `This browser cannot ${lack} ${name}, but its captions can be made and saved.`;
  byId("unseen").textContent = file && (unseen || !plays) ? cannot : "";
  // A page is not told where a file lies, and keeping a copy would fill the browser's profile.
  byId("again").hidden = Boolean(file || !name);
  byId("again").textContent = `Add ${name} again to see it`;
}

changes.addEventListener("work", () => {
  const { work, summary } = state;
  const isNew = history.state?.work !== (work?.id ?? null);
  if (isNew) history.replaceState({ work: work?.id ?? null }, "");
  byId("welcome").hidden = Boolean(work);
  byId("studio").hidden = !work;
  if (!work) {
    stage.play(false);
    return stage.load(null);
  }
  byId("file-name").textContent = work.name;
  byId("summary").textContent = summary.join(" ");
  showCues();
  showSelection();
  showVideo();
  showLook();
  showFound();
  stage.show();
  if (isNew) seekSelected();
});

changes.addEventListener("selection", () => {
  showSelection();
  const row = byId("cues").children[state.selected];
  row?.scrollIntoView({ block: "nearest" });
  if (document.activeElement.matches(".cue .words")) row.querySelector(".words").focus();
  if (!following) seekSelected();
});

const { inputs, formats } = options;
byId("inputs").textContent = `Subtitles may be ${inputs.names}.`;
byId("files").accept = [...inputs.suffixes, ".mkv", "video/*", "audio/*"].join();
byId("files").onchange = ({ target }) => {
  openFiles([...target.files]);
  target.value = "";
};
for (const id of ["choose", "another", "again", "load-style"]) {
  byId(id).onclick = () => byId("files").click();
}
byId("example").onclick = attempting(async () =>
  openFiles([new File([await (await call("/static/example.srt")).blob()], "example.srt")]),
);
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") openFiles([...event.dataTransfer.files]);
  });
}
byId("close").onclick = close;
byId("remove-video").onclick = () => changeVideo(null);
byId("listen").onclick = attempting(listen);
byId("text-only").onclick = attempting(() => apply({ text_only: true }));
byId("transcribe").onclick = attempting(transcribe);

for (const each of document.querySelectorAll("[data-save]")) {
  each.onclick = attempting(() => save(each.dataset.save));
}
byId("save-as").append(...formats.map(({ name, format }) => new Option(name, format)));
byId("save-as").onchange = attempting(({ target }) => {
  const format = target.value;
  target.value = "";
  return save(format);
});
byId("save-style").onclick = attempting(saveHouseStyle);
addEventListener("beforeunload", (event) => {
  if (isBusy() || (state.work?.touched && !isSafe())) event.preventDefault();
});

startCommands(stage);
restore();
