// One family in full: its styles, its terms and its tags.

import { actionsFor } from "./actions.js";
import { button, byId, capitalised, el } from "./dom.js";
import { licenceOf, setIn, specimen } from "./type.js";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ abcdefghijklmnopqrstuvwxyz 0123456789 &?!";
const MOST_TAGS = 16;
const COMMERCIAL = { true: "Allowed", false: "Not allowed", null: "Not known; ask the author" };

export const strongestTags = (font, count) =>
  Object.entries(font.tags)
    .sort(([, a], [, b]) => b - a)
    .slice(0, count)
    .map(([tag, score]) => ({ tag, score }));

/** `on` holds what to call: `tag(word)` and `arrived()`. */
export function showDetails(font, text, on) {
  const dialog = byId("details");
  const arrived = (fuller) => {
    if (dialog.open && dialog.dataset.font === font.id) showDetails(fuller, text, on);
    return on.arrived();
  };
  const tags = strongestTags(font, MOST_TAGS).map(({ tag, score }) => {
    const title = `Weight ${score.toFixed(2)}, ${font.origins[tag]}. Add it to the sliders.`;
    const add = () => {
      dialog.close();
      on.tag(tag);
    };
    return button("button.tag", tag, add, { title });
  });
  const close = button("link", "Close", () => dialog.close());
  dialog.dataset.font = font.id;
  dialog.replaceChildren(
    el("div.dialog-head", {}, el("h2", { id: "details-name" }, font.name), close),
    el(
      "div",
      {},
      font.faces.map((face, at) => styleOf(font, face, text, at === 0, arrived)),
    ),
    el("div.buttons", {}, tags),
    facts(font),
  );
  dialog.showModal();
  close.focus();
}

function styleOf(font, face, text, first, arrived) {
  const packed = /\.woff2?$/.test(face.file_name);
  const desktop = { href: `${face.source}&desktop=true`, download: "" };
  return el(
    "div.face",
    {},
    el(
      "div.heading",
      {},
      el("span", {}, face.style),
      actionsFor(font, face, arrived),
      packed ? el("a.link", desktop, "Save for desktop") : null,
    ),
    specimen(face, text, font.name),
    first && face.source ? setIn(el("p.alphabet", {}, ALPHABET), face) : null,
  );
}

function facts(font) {
  const linkable = /^https?:\/\//i.test(font.url);
  const link = { href: font.url, target: "_blank", rel: "noopener noreferrer" };
  const rows = [
    ["Licence", licenceOf(font)],
    ["Commercial use", COMMERCIAL[font.commercial]],
    ["Author", font.author],
    ["Copyright", font.copyright],
    ["Scripts", font.scripts.map(capitalised).join(", ")],
    ["Legibility", font.legibility === null ? null : `${Math.round(font.legibility * 100)} of 100`],
    ["Page", linkable ? el("a", link, font.url) : font.url],
  ];
  const known = rows.filter(([, fact]) => fact);
  return el(
    "dl",
    {},
    known.flatMap(([name, fact]) => [el("dt", {}, name), el("dd", {}, fact)]),
  );
}
