// Choose a font for some words, from those that a subtitle file may carry.

import { get } from "./api.js";
import { button, byId, closeOnBackdrop, coalesced, el } from "./dom.js";
import { MOST_RESULTS } from "./query.js";
import { licenceOf, specimen } from "./type.js";

const dialog = byId("picker");
let asking;

const refresh = coalesced(async () => {
  const { emotion, text } = asking;
  const words = byId("picker-words").value.trim();
  const letters = text.replace(/[^\p{L}\p{N}]/gu, "");
  const usable = { on_disk: true, embeddable: true, faces: true, top: MOST_RESULTS };
  try {
    const asked = { emotion: `${emotion}=1`, phrase: words, text: letters, ...usable };
    const { results } = await get("/api/search", asked);
    const named = (font) => font.name.toLowerCase().includes(words.toLowerCase());
    const ordered = results.sort((a, b) => named(b) - named(a));
    byId("choices").replaceChildren(...ordered.map((font) => choice(font, text)));
    byId("picker-notice").textContent = results.length ? "" : "No font on disk draws these words.";
  } catch (error) {
    byId("picker-notice").textContent = error.message;
  }
});

function choice(font, text) {
  const style = font.face.style === "Regular" ? "" : ` ${font.face.style}`;
  const about = [el("span", {}, font.name + style), el("span", {}, licenceOf(font))];
  const contents = [el("span.heading", {}, about), specimen(font.face, text, font.name)];
  return button("choice", contents, () => pick(font), { "aria-label": font.name + style });
}

function pick(font) {
  dialog.close();
  asking.picked(font);
}

/** `picked` is called with the font, or with null to have one chosen. */
export function pickFont(title, emotion, text, picked) {
  asking = { emotion, text, picked };
  byId("picker-title").textContent = title;
  byId("picker-words").value = "";
  byId("choices").replaceChildren();
  dialog.showModal();
  refresh();
}

byId("picker-words").oninput = refresh;
byId("automatic").onclick = () => pick(null);
closeOnBackdrop(dialog);
