// What can be done with one style of a font: copy its CSS and save it, or first download it.

import { post } from "./api.js";
import { button, el, toast } from "./dom.js";
import { cssFor } from "./type.js";

const downloading = new Set();

/** `arrived` is called with the font's details after a download. */
export function actionsFor(font, face, arrived) {
  const named = (label) => ({ "aria-label": `${label}: ${font.name}` });
  if (face.source) {
    return [
      button("link", "Copy CSS", () => copyCss(font, face), named("Copy CSS")),
      el("a.link", { href: face.source, download: face.file_name, ...named("Save") }, "Save"),
    ];
  }
  if (!face.downloadable) return [];
  const onclick = ({ currentTarget }) => download(font, currentTarget, arrived);
  const title = "Fetch it into your library, to set your own text in it and to save it";
  return [button("link", "Download", onclick, { title, ...named("Download") })];
}

async function copyCss(font, face) {
  const css = cssFor(font.name, face);
  try {
    await navigator.clipboard.writeText(css);
    toast(`Copied. Save ${face.file_name} beside your style sheet.`);
  } catch {
    // A browser keeps the clipboard from a page that is neither on localhost nor on HTTPS.
    prompt("Copy the CSS from here:", css);
  }
}

async function download(font, pressed, arrived) {
  if (downloading.has(font.id)) return;
  downloading.add(font.id);
  pressed.ariaDisabled = "true";
  pressed.textContent = "Downloading…";
  try {
    await arrived(await post("/api/download", { font: font.id }));
    toast(`${font.name} is in your library.`);
  } catch (error) {
    toast(error.message, 10);
  } finally {
    downloading.delete(font.id);
    pressed.ariaDisabled = null;
    pressed.textContent = "Download";
  }
}
