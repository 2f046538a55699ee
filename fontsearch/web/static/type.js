// Load fonts and set text in them. A face is loaded under a name of ours, never under its own.

import { el } from "./dom.js";

// As shares of a specimen picture's height: its letters' size, and how far down they stand.
const LETTER_HEIGHT = 0.56;
const BASELINE = 0.72;
const MEASURED_AT = 100;

const loaded = new Map();
const ruler = document.createElement("canvas").getContext("2d");

const variations = (face) =>
  Object.entries(face.axes)
    .map(([axis, value]) => `${quoted(axis)} ${value}`)
    .join(", ") || "normal";

function load(face) {
  if (!loaded.has(face.source)) {
    const font = new FontFace(`face${loaded.size}`, `url(${quoted(face.source)})`, {
      variationSettings: variations(face),
    });
    document.fonts.add(font);
    loaded.set(face.source, font);
  }
  return loaded.get(face.source);
}

/** Sets `node` in the face, which the browser then loads. */
export function setIn(node, face) {
  if (face.source) {
    node.style.fontFamily = `${load(face).family}, sans-serif`;
    node.style.fontVariationSettings = variations(face);
  }
  return node;
}

/** The size in lines and the drop in ems that match a font to the pictures, and `text`'s length. */
function measure(family, { text, alphabet }) {
  ruler.font = `${MEASURED_AT}px ${family}, sans-serif`;
  const height = (letter) => {
    const ink = ruler.measureText(letter);
    return (ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent) / MEASURED_AT;
  };
  const median = (letters) => [...letters].map(height).sort((a, b) => a - b)[1];
  const drawn = (letters) => (alphabet.includes(letters[0]) ? median(letters) : 0);
  const [capitals, small] = [drawn("HEN") || 0.7, drawn("aen") || 0.5];
  const letters = Math.max((capitals + Math.min(small * 1.4, capitals)) / 2, small, 0.35);
  const [em, line] = [LETTER_HEIGHT / letters, ruler.measureText(text)];
  const belowMiddle = (line.fontBoundingBoxAscent - line.fontBoundingBoxDescent) / 2 / MEASURED_AT;
  return { em, drop: (BASELINE - 0.5) / em - belowMiddle, length: line.width / MEASURED_AT };
}

/** The face's text, with an empty box where the browser would borrow another font's letter. */
function withGaps({ text, lacks }) {
  if (!lacks) return [text];
  const gap = (letter) => el("span.gap", { role: "img", title: `No ${letter}` });
  return [...text].map((letter) => (lacks.includes(letter) ? gap(letter) : letter));
}

/** The face's text if its file is here, or else its picture, or else why there is nothing to see. */
export function specimen(face, name) {
  const box = el("div.specimen");
  const explain = (reason) => box.replaceChildren(el("p.quiet", {}, reason));
  if (face.source) {
    const font = load(face);
    const live = setIn(el("div.live.loading", { dir: "auto" }, withGaps(face)), face);
    live.normalize();
    const show = () => {
      const { em, drop, length } = measure(font.family, face);
      live.style.setProperty("--em", em);
      live.style.setProperty("--length", length || 1);
      live.style.translate = `0 ${drop}em`;
      live.classList.remove("loading");
    };
    box.append(live);
    if (font.status === "loaded") show();
    else font.load().then(show, () => explain("This browser cannot draw the font's file."));
  } else if (face.picture) {
    box.append(el("img", { src: face.picture, alt: `A picture of ${name}` }));
  } else {
    const unseen = "There is no picture of it. Type some text, or download it, to see it.";
    explain(face.downloadable ? unseen : "The index has no file for this font.");
  }
  return box;
}

/** A CSS string. `<` is escaped too, so that it cannot end the <style> that it is pasted into. */
function quoted(text) {
  const escaped = (character) => `\\${character.codePointAt(0).toString(16)} `;
  return `"${text.replace(/[\p{Cc}"\\<>]/gu, escaped)}"`;
}

/** Rules that use the file as the Save button names it. */
export function cssFor(name, face) {
  const shared = [
    `font-family: ${quoted(name)};`,
    `font-weight: ${face.weight};`,
    `font-style: ${face.italic ? "italic" : "normal"};`,
  ];
  const varied = variations(face) !== "normal";
  const rule = (selector, lines) => `${selector} {\n  ${lines.join("\n  ")}\n}\n`;
  return [
    rule("@font-face", [...shared, `src: url(${quoted(face.file_name)});`, "font-display: swap;"]),
    rule(`.font-${CSS.escape(face.file_name.replace(/\.\w+$/, "").toLowerCase())}`, [
      ...shared,
      ...(varied ? [`font-variation-settings: ${variations(face)};`] : []),
    ]),
  ].join("\n");
}

export function licenceOf({ license, commercial }) {
  const name = license ?? "Licence unknown";
  return commercial === false && !/personal/i.test(name) ? `Not commercial · ${name}` : name;
}
