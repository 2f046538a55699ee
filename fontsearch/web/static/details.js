// One family in full: its styles, its terms and its tags.

import { actionsFor, remarksOn } from "./actions.js";
import { address } from "./api.js";
import { button, byId, capitalised, el } from "./dom.js";
import { mayFetch } from "./fetching.js";
import { star } from "./shortlist.js";
import { licenceOf, setIn, specimen } from "./type.js";

const MOST_TAGS = 16;
const COMMERCIAL = { true: "Allowed", false: "Not allowed", null: "Not known; ask the author" };

export const strongestTags = (font, count) =>
  Object.entries(font.tags)
    .sort(([, a], [, b]) => b - a)
    .slice(0, count)
    .map(([tag, score]) => ({ tag, score }));

/** `on` holds what to call: `tag(word)` and `download(font, style)`. */
export function showDetails(font, on) {
  const dialog = byId("details");
  const controls = () => [...dialog.querySelectorAll("a, button")];
  const focused = dialog.dataset.font === font.id ? controls().indexOf(document.activeElement) : 0;
  const tags = strongestTags(font, MOST_TAGS).map(({ tag, score }) => {
    const title = `Weight ${score.toFixed(2)}, ${font.origins[tag]}. Add it to the sliders.`;
    const add = () => {
      dialog.close();
      on.tag(tag);
    };
    return button("button.tag", tag, add, { title });
  });
  const close = button("link", "Close", () => dialog.close());
  const name = el("h2", { id: "details-name" }, font.name);
  dialog.dataset.font = font.id;
  dialog.replaceChildren(
    el("div.dialog-head", {}, name, star(font, font.faces[0]), close),
    el(
      "div",
      {},
      font.faces.map((face, at) => styleOf(font, face, at === 0, on)),
    ),
    el("div.buttons", {}, tags),
    facts(font),
  );
  // It is drawn again as its fonts arrive.
  if (dialog.open) return (controls()[focused] ?? close).focus({ preventScroll: true });
  dialog.showModal();
  close.focus();
}

function styleOf(font, face, first, on) {
  const node = el(
    "div.face",
    {},
    el("div.heading", {}, el("span", {}, face.style), actionsFor(font, face, on)),
    specimen(face, font.name),
    first && face.source ? setIn(el("p.alphabet", {}, face.alphabet), face) : null,
    remarksOn(face),
  );
  return mayFetch(node, font, face);
}

function facts(font) {
  const linkable = /^https?:\/\//i.test(font.url);
  const link = { href: font.url, target: "_blank", rel: "noopener noreferrer" };
  const terms = { href: address("/api/licence", { font: font.id }), download: "" };
  const rows = [
    ["Licence", el("span", {}, `${licenceOf(font)} · `, el("a", terms, "Save its terms"))],
    ["Commercial use", COMMERCIAL[font.commercial]],
    ["Designer", font.author],
    ["Copyright", font.copyright],
    ["Scripts", font.scripts.map(capitalised).join(", ")],
    [
      "Axes",
      Object.entries(font.axes)
        .map(([axis, ends]) => `${axis} ${ends.join("–")}`)
        .join(", "),
    ],
    ["Also named", [...font.local_names, ...font.former_names].join(", ")],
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
