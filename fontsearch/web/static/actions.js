// What can be done with one style of a font: copy its CSS, save it, or download its family.

import { button, el, toast } from "./dom.js";
import { cssFor } from "./type.js";

const PREVIEW = "Cut-down preview: Download brings the whole family";

const downloading = new Set();

/** What the user should know of what is shown, and of what Save gives. */
export function remarksOn(face) {
  const remarks = [...face.remarks, ...(face.preview ? [PREVIEW] : [])];
  return el(face.lacks ? "p.remarks.warning" : "p.remarks.quiet", {}, remarks.join(" · "));
}

/** `on.download(font, style)` fetches the family and redraws. */
export function actionsFor(font, face, on) {
  const named = (label) => ({ "aria-label": `${label}: ${font.name}` });
  const actions = [];
  if (face.save) {
    actions.push(
      button("link", "Copy CSS", () => copyCss(font, face), named("Copy CSS")),
      el("a.link", { href: face.save, download: face.file_name, ...named("Save") }, "Save"),
    );
  }
  if (face.downloadable && (face.preview || !face.save)) {
    const onclick = ({ currentTarget }) => download(font, face, currentTarget, on);
    const title = "Fetch the whole family into your library, to save it and to caption with it";
    actions.push(button("link", "Download", onclick, { title, ...named("Download") }));
  }
  return actions;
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

async function download(font, face, pressed, on) {
  if (downloading.has(font.id)) return;
  downloading.add(font.id);
  pressed.ariaDisabled = "true";
  pressed.textContent = "Downloading…";
  try {
    await on.download(font, face.style);
    toast(`${font.name} is in your library.`);
  } catch (error) {
    toast(error.message, 10);
  } finally {
    downloading.delete(font.id);
    pressed.ariaDisabled = null;
    pressed.textContent = "Download";
  }
}
