// The Live view: send the microphone's sound to the server, and show the lines that come back.

import { call, post } from "./api.js";
import { showLines } from "./board.js";
import { byId, coalesced, el, hand } from "./dom.js";
import { setIn } from "./type.js";

const RATE = 16000;
// A piece is a tenth of a second, and the server takes up to ten seconds at once.
const MOST_PIECES = 100;
const CHOICES = ["device", "lang"];

let talk = null;
let cues = [];
let lastSaid = -1;
let unsaved = false;

function say(message, problem = false) {
  byId("notice").textContent = message;
  byId("notice").classList.toggle("problem", problem);
}

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error("A browser lends its microphone only to localhost or HTTPS; open the page there.");
  }
  const chosen = byId("device").value;
  // These are made for calls. They flatten the voice that the fonts follow.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  if (chosen) audio.deviceId = { exact: chosen };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(`The microphone cannot be used (${error.message}); plug it in, and allow it.`);
  });
  const options = (await navigator.mediaDevices.enumerateDevices())
    .filter(({ kind, deviceId }) => kind === "audioinput" && deviceId !== "default")
    .map(({ deviceId: value, label }) => el("option", { value, selected: value === chosen }, label));
  byId("device").replaceChildren(byId("device").firstElementChild, ...options);
  return stream;
}

async function start() {
  if (unsaved && !confirm("Start again, and lose the talk that is not saved?")) return;
  const current = { stream: await openMicrophone(), pieces: [] };
  talk = current;
  for (const id of CHOICES) byId(id).disabled = true;
  current.send = coalesced(async () => {
    while (current.pieces.length) {
      const pieces = current.pieces.splice(0, MOST_PIECES);
      const body = new Blob(pieces, { type: "application/octet-stream" });
      const { notes } = await post("/api/live/sound", { talk: current.id }, body);
      if (notes.length) say(notes.join(" "), true);
    }
  });
  current.context = new AudioContext({ sampleRate: RATE });
  await current.context.audioWorklet.addModule("/static/capture.js");
  const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
  const capture = new AudioWorkletNode(current.context, "capture", mono);
  capture.port.onmessage = ({ data }) => {
    if (talk !== current) return;
    byId("level").value = Math.sqrt(Math.max(...data) / 32767) || 0;
    current.pieces.push(data);
    // People start to speak at once, so the last seconds wait for the model.
    if (current.id) current.send().catch(fail);
    else current.pieces.splice(0, current.pieces.length - MOST_PIECES);
  };
  current.context.createMediaStreamSource(current.stream).connect(capture);
  current.stream.getAudioTracks()[0].onended = () =>
    fail(new Error("The microphone has stopped; check its cable, and start again."));
  say("Loading the speech model. The first time, it is downloaded.");
  const started = await post("/api/live/start", { lang: byId("lang").value });
  if (talk !== current) return;
  current.id = started.talk;
  byId("said").replaceChildren();
  byId("saving").hidden = true;
  lastSaid = -1;
  byId("toggle").textContent = "Stop";
  say("Listening.");
}

async function stop() {
  const ended = talk;
  talk = null;
  byId("toggle").textContent = "Start";
  byId("level").value = 0;
  for (const id of CHOICES) byId(id).disabled = false;
  for (const track of ended?.stream.getTracks() ?? []) track.stop();
  await ended?.context?.close();
  if (!ended?.id) return;
  await ended.send().catch(() => {});
  ({ cues } = await post("/api/live/stop", { talk: ended.id }));
  unsaved = cues.length > 0;
  byId("saving").hidden = !unsaved;
  say(unsaved ? "Stopped." : "Stopped. No speech was heard.");
}

async function fail(error) {
  await stop().catch(() => {});
  say(error.message, true);
}

async function save(format) {
  const options = { method: "POST", body: JSON.stringify({ cues }) };
  const response = await call("/api/captions/save", { format, name: "talk" }, options);
  hand(await response.blob(), `talk.${format}`);
  unsaved = false;
}

showLines(byId("board"), {
  rows: 3,
  onlines(lines) {
    for (const { number, text, face } of lines.filter((line) => line.final)) {
      if (number > lastSaid) byId("said").append(setIn(el("li", { dir: "auto" }, text), face));
      lastSaid = Math.max(lastSaid, number);
    }
  },
});

byId("toggle").onclick = async ({ target }) => {
  if (target.ariaDisabled === "true") return;
  target.ariaDisabled = "true";
  await (talk ? stop() : start()).catch(fail);
  target.ariaDisabled = "false";
};
for (const button of document.querySelectorAll("[data-save]")) {
  button.onclick = () => save(button.dataset.save).catch((error) => say(error.message, true));
}
addEventListener("beforeunload", (event) => (talk || unsaved) && event.preventDefault());
