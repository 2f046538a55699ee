// What the browser can tell of a recording, and the work that only the server can do on it.

import { el } from "./dom.js";
import { refuseLarge } from "./options.js";
import { runTask } from "./tasks.js";

/** The result of the server's `task`, or null if it was cancelled. */
export function runOn(task, recording, job, parameters = {}) {
  refuseLarge("recording", recording);
  const body = new FormData();
  body.append("job", new Blob([job]));
  body.append("recording", recording);
  const request = ["/api/captions/listen", { task, ...parameters }, body];
  return runTask(task, `Sending ${recording.name} to the server`, ...request);
}

/** Whether this browser `plays` a file, and its `frame` if it can show a picture. */
async function examine(file) {
  const video = el("video", { muted: true, preload: "auto", src: URL.createObjectURL(file) });
  const plays = await new Promise((settle) => {
    video.onloadeddata = () => settle(true);
    video.onerror = () => settle(false);
    // A phone loads no picture until it is played.
    video.onsuspend = () => setTimeout(() => settle(video.readyState > 0), 3000);
  });
  const frame = plays && video.videoWidth ? [video.videoWidth, video.videoHeight] : null;
  URL.revokeObjectURL(video.src);
  return { plays, frame };
}

/** The frame comes from the server where the browser cannot show the picture. Null if cancelled. */
export async function videoOf(file) {
  const { plays, frame } = await examine(file);
  const video = { name: file.name, file, frame, plays, unseen: false };
  if (frame || (plays && file.type.startsWith("audio/"))) return video;
  const found = await runOn("inspect", file, '{"cues": []}');
  return found && { ...video, frame: found.frame, unseen: Boolean(found.frame) };
}
