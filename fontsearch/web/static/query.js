// The search as the address holds it. Its parameters are those of /api/search.

import { address } from "./api.js";

const USUAL_SIZE = 56;
export const PAGE = 24;
export const MOST_RESULTS = 200;
const TEXTS = ["phrase", "text", "like", "method", "paragraph", "without", "view"];
// Every other parameter is a filter, which the server knows and the page only passes on.
const OWN = [...TEXTS, "emotion", "size", "top"];

export function readAddress(search = location.search) {
  const given = new URLSearchParams(search);
  const within = (name, least, most, usual) =>
    Math.min(Math.max(Math.round(given.get(name)) || usual, least), most);
  const filters = [...given.keys()].filter((name) => !OWN.includes(name));
  return {
    emotion: parseEmotion(given.getAll("emotion").join(",")),
    ...Object.fromEntries(TEXTS.map((name) => [name, given.get(name) ?? ""])),
    filters: Object.fromEntries(filters.map((name) => [name, given.getAll(name).join(",")])),
    size: within("size", 28, 140, USUAL_SIZE),
    top: within("top", 1, MOST_RESULTS, PAGE),
  };
}

/** Weights from 0 to 1, by word. Larger ones are scaled down together. */
function parseEmotion(text) {
  const pairs = text
    .split(/[,;]/)
    .map((part) => part.split(/[=:]/))
    .map(([word, weight = "1"]) => [word.trim().toLowerCase(), parseFloat(weight)])
    .filter(([word, weight]) => word && weight > 0 && weight < Infinity);
  const largest = Math.max(1, ...pairs.map(([, weight]) => weight));
  return new Map(pairs.map(([word, weight]) => [word, weight / largest]));
}

export const felt = (query) => [...query.emotion].filter(([, weight]) => weight > 0);

export const emotionText = (query) =>
  felt(query)
    .map(([word, weight]) => `${word}=${Number(weight.toPrecision(3))}`)
    .join(",");

export function addressOf({ filters, ...query }) {
  return address("/", {
    ...query,
    ...filters,
    emotion: emotionText(query),
    size: query.size !== USUAL_SIZE && query.size,
    top: query.top !== PAGE && query.top,
  });
}

/** The script of the browser's language, as the index names it. */
function readersScript() {
  const [tag] = /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?/.exec(navigator.language) ?? ["en"];
  const { script = "Latn" } = new Intl.Locale(tag).maximize();
  const special = { Hans: "chinese-simplified", Hant: "chinese-traditional", Beng: "bengali" };
  return (
    special[script] ?? new Intl.DisplayNames("en", { type: "script" }).of(script).toLowerCase()
  );
}

const READER = readersScript();

/** The parameters that say what faces draw. `show` lists the scripts for stock words. */
export const drawing = ({ text, paragraph }, show) => ({
  sample: text.trim(),
  paragraph: Boolean(paragraph),
  show,
  reader: READER,
});
