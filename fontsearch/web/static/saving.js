// Handing files to the user.

import { call } from "./api.js";
import { hand } from "./dom.js";
import { tell } from "./notices.js";
import { options } from "./options.js";
import { runOn } from "./recording.js";
import { waitFor } from "./tasks.js";
import { bodyOf, doneTyping, draftText, restyle, state } from "./work.js";

const PATIENCE = 2000;

async function styledBody() {
  doneTyping();
  await restyle();
  return bodyOf(state.work);
}

async function fromServer(path, parameters) {
  const asking = styledBody().then((body) => call(path, parameters, { method: "POST", body }));
  const response = await waitFor("Writing the file…", asking);
  const name = response.headers.get("Content-Disposition").split("''")[1];
  hand(await response.blob(), decodeURIComponent(name));
  tell(decodeURIComponent(response.headers.get("Fontsearch-Notes") ?? ""));
}

async function saveVideo(format) {
  const file = state.video?.file;
  if (!file) throw new Error("There is no video to put the captions on; add one first.");
  const result = await runOn("render", file, await styledBody(), { format });
  if (!result) return;
  hand(result.file, result.name);
  tell(...result.notes);
}

/** With the latest edit styled, unless the server is slow or down. */
async function saveDraft() {
  await Promise.race([styledBody(), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  const stem = state.work.name.replace(/(-styled)?\.\w+$/, "");
  hand(new Blob([draftText()]), `${stem}-styled.json`);
}

export function save(format) {
  const { name } = state.work;
  if (format === "json") return saveDraft();
  if (options.formats.some((each) => each.format === format && each.video)) {
    return saveVideo(format);
  }
  return fromServer("/api/captions/save", { format, name });
}

export const saveHouseStyle = () => fromServer("/api/captions/house-style");
