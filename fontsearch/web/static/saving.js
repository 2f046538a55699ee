// Handing files to the user.

import { call } from "./api.js";
import { el } from "./dom.js";
import { tell } from "./notices.js";
import { options, refuseLarge } from "./options.js";
import { runTask } from "./tasks.js";
import { bodyOf, doneTyping, draftText, restyle, state } from "./work.js";

function hand(blob, download) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function styledBody() {
  doneTyping();
  await restyle();
  return bodyOf(state.work);
}

async function fromServer(path, parameters) {
  const response = await call(path, parameters, { method: "POST", body: await styledBody() });
  const name = response.headers.get("Content-Disposition").split("''")[1];
  hand(await response.blob(), decodeURIComponent(name));
  tell(decodeURIComponent(response.headers.get("Fontsearch-Notes") ?? ""));
}

async function saveVideo(format) {
  const file = state.video?.file;
  if (!file) throw new Error("There is no video to put the captions on; add one first.");
  refuseLarge("recording", file);
  const result = await runTask("render", file, await styledBody(), { format });
  if (!result) return;
  hand(result.file, result.name);
  tell(...result.notes);
}

export function save(format) {
  const { name } = state.work;
  if (format === "json") {
    const stem = name.replace(/(-styled)?\.\w+$/, "");
    return hand(new Blob([draftText()]), `${stem}-styled.json`);
  }
  if (options.formats.some((each) => each.format === format && each.video)) {
    return saveVideo(format);
  }
  return fromServer("/api/captions/save", { format, name });
}

export const saveHouseStyle = () => fromServer("/api/captions/house-style");
