// Choose a font for some words, from those that a subtitle file may carry.

import { get, post } from "./api.js";
import { button, byId, closeOnBackdrop, coalesced, el } from "./dom.js";
import { licenceOf, specimen } from "./type.js";

// Each font that is shown must be loaded, so few are, unless their names match.
const [MOST_SEARCHED, MOST_SHOWN] = [200, 24];

const dialog = byId("picker");
let asking;

const isOnDisk = (font) => Boolean(font.face.file_name);

/** A font's details as a result, in its plainest style. */
function asResult(font) {
  const oddness = (face) =>
    1000 * (2 * !face.file_name + face.italic) + Math.abs(face.weight - 420);
  return { ...font, face: font.faces.toSorted((a, b) => oddness(a) - oddness(b))[0] };
}

async function found(words) {
  const { emotion, text } = asking;
  const letters = text.replace(/[^\p{L}\p{N}]/gu, "");
  const asked = { emotion: `${emotion}=1`, phrase: words, text: letters, sample: text };
  const search = async (more) =>
    (await get("/api/search", { ...asked, embeddable: true, faces: true, ...more })).results;
  const byName = () => get("/api/font", { font: words, sample: text }).then(asResult, () => []);
  const named = (font) => font.name.toLowerCase().includes(words.toLowerCase());
  const lists = await Promise.all([
    words ? byName() : [],
    words ? search({ top: MOST_SHOWN }) : [],
    search({ on_disk: true, top: words ? MOST_SEARCHED : MOST_SHOWN }).then((fonts) =>
      fonts.filter((font, at) => at < MOST_SHOWN || named(font)),
    ),
    words ? [] : search({ top: MOST_SHOWN }),
  ]);
  const usable = lists.flat().filter((font) => isOnDisk(font) || font.face.downloadable);
  const distinct = [...Map.groupBy(usable, (font) => font.id).values()].map(([first]) => first);
  return distinct.sort((a, b) => named(b) - named(a));
}

const refresh = coalesced(async () => {
  try {
    const fonts = await found(byId("picker-words").value.trim());
    byId("choices").replaceChildren(...fonts.map(choice));
    byId("picker-notice").textContent = fonts.length ? "" : "No font draws these words.";
  } catch (error) {
    byId("picker-notice").textContent = error.message;
  }
});

function choice(font) {
  const name = font.name + (font.face.style === "Regular" ? "" : ` ${font.face.style}`);
  const terms = licenceOf(font) + (isOnDisk(font) ? "" : " · Download");
  const about = [el("span", {}, name), el("span", {}, terms)];
  const contents = [el("span.heading", {}, about), specimen(font.face, font.name)];
  return isOnDisk(font)
    ? button("choice", contents, () => pick(font), { "aria-label": name })
    : button("choice", contents, () => download(font), { "aria-label": `Download: ${name}` });
}

async function download(font) {
  const asked = asking;
  byId("picker-notice").textContent = `Downloading ${font.name}…`;
  try {
    const arrived = await post("/api/download", { font: font.id });
    const face = arrived.faces.find((each) => each.file_name && each.style === font.face.style);
    if (dialog.open && asking === asked) pick(face ? { ...arrived, face } : asResult(arrived));
  } catch (error) {
    byId("picker-notice").textContent = error.message;
  }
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
  byId("picker-notice").textContent = "";
  byId("choices").replaceChildren();
  dialog.showModal();
  refresh();
}

byId("picker-words").oninput = refresh;
byId("automatic").onclick = () => pick(null);
closeOnBackdrop(dialog);
