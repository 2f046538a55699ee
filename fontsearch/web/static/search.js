// The search view. `query` is its whole state: the controls change it, and all else follows.

import { get } from "./api.js";
import { Cards } from "./cards.js";
import { showDetails, strongestTags } from "./details.js";
import {
  button,
  byId,
  capitalised,
  closeOnBackdrop,
  coalesced,
  counted,
  dot,
  el,
  toast,
} from "./dom.js";
import { filterControls } from "./filters.js";
import { MOST_RESULTS, PAGE, addressOf, emotionText, felt, readAddress } from "./query.js";
import { Sliders } from "./sliders.js";
import { SAMPLE } from "./type.js";

const SAMPLES = new Map([
  ["japanese", "いろはにほへと 春の夜の夢"],
  ["cyrillic", "Быстрая рыжая лиса"],
  ["greek", "Η γρήγορη καφέ αλεπού"],
]);
// Safari allows a page a hundred changes of address in ten seconds.
const ADDRESS_DELAY = 200;

let query;
let showFilters;
let unset = {}; // Every filter, blank. It keeps them in one order in the address.
let addressDue;

const refresh = coalesced(search);
const sliders = new Sliders((emotion) => ask({ emotion }));
const cards = new Cards(byId("results"), { like: ({ id }) => goTo(id), details, arrived: refresh });
const sample = () => query.text.trim() || (SAMPLES.get(query.filters.script) ?? SAMPLE);
const setFilter = (name, value) =>
  change({ filters: { ...unset, ...query.filters, [name]: value } });
const complain = (error) => toast(error.message, 10);

function start() {
  query = readAddress();
  showControls();
  nameTab();
  refresh();
}

function change(changes) {
  query = { ...query, ...changes };
  showControls();
  clearTimeout(addressDue);
  addressDue = setTimeout(writeAddress, ADDRESS_DELAY);
  if (!("size" in changes)) refresh(); // The size is the style sheet's business alone.
}

function writeAddress() {
  history.replaceState(null, "", addressOf(query));
  nameTab();
}

/** The name that a bookmark gets. */
function nameTab() {
  const words = query.like
    ? [`Like ${query.like}`]
    : [...felt(query).map(([word]) => word), query.phrase];
  document.title = [words.filter(Boolean).join(", "), "fontsearch"].filter(Boolean).join(" · ");
}

/** A new question, whose best answers are at the top. */
function ask(changes) {
  change({ like: "", top: PAGE, ...changes });
  const hidden = byId("found").getBoundingClientRect().top;
  if (hidden < 0) scrollBy(0, hidden);
}

/** To the fonts like one, or back from them. The browser's Back button undoes it. */
function goTo(like) {
  writeAddress();
  history.pushState(null, "", addressOf({ ...query, like, top: PAGE }));
  ask({ like });
  byId("found").focus({ preventScroll: true });
}

async function details({ id }) {
  const on = { tag: (word) => sliders.add(word).catch(complain), arrived: refresh };
  await get("/api/font", { font: id }).then((font) => showDetails(font, sample(), on), complain);
}

async function search() {
  const asked = query;
  const { phrase, method, text, filters, top, like } = asked;
  const listing = { ...filters, text: text.trim(), top, faces: true };
  const emotion = emotionText(asked);
  try {
    if (like) {
      const [{ results }, font] = await Promise.all([
        get("/api/similar", { ...listing, font: like }),
        get("/api/font", { font: like }),
      ]);
      show(asked, { results }, { ...font, face: font.faces[0], tags: strongestTags(font, 3) });
    } else if (emotion || phrase.trim()) {
      show(asked, await get("/api/search", { emotion, phrase, method, ...listing }));
    } else {
      show(asked, null);
    }
  } catch (error) {
    byId("results").classList.add("stale");
    byId("more").hidden = true;
    showTitle(asked, asked.like);
    notify(true, error.message);
  }
}

function show(asked, answer, model = null) {
  const { results, ignored = [] } = answer ?? { results: [] };
  cards.show(results, sample(), model);
  showTitle(asked, model?.name);
  byId("results").classList.remove("stale");
  byId("ideas").hidden = Boolean(answer);
  byId("more").hidden = results.length < asked.top || asked.top >= MOST_RESULTS;
  const notes = ignored.length ? [`Not known, so left out: ${ignored.join(", ")}. `] : [];
  if (answer && !results.length) {
    const cause = asked.text.trim()
      ? "passes the filters and draws your text"
      : "passes the filters";
    notes.push(
      `No font ${cause}. `,
      button("link", "Clear them", () => change({ filters: {}, text: "" })),
    );
  } else if (asked.text.trim() && results.some(({ face }) => face.picture)) {
    const keep = button("link", "Show only fonts on disk", () => setFilter("on_disk", true));
    notes.push("Fonts that are not on disk are pictures, until you download them. ", keep);
  }
  notify(false, ...notes);
}

function notify(isProblem, ...parts) {
  byId("notice").classList.toggle("problem", isProblem);
  byId("notice").replaceChildren(...parts);
}

function showTitle(asked, modelName) {
  const feelings = felt(asked).sort(([, a], [, b]) => b - a);
  const total = feelings.reduce((sum, [, weight]) => sum + weight, 0);
  const share = (weight) => (feelings.length > 1 ? ` ${Math.round((weight / total) * 100)}%` : "");
  const parts = feelings.map(([word, weight]) => [dot(word), capitalised(word) + share(weight)]);
  if (asked.phrase.trim()) parts.push([`“${asked.phrase.trim()}”`]);
  const shown = asked.like ? [[`More like ${modelName}`]] : parts;
  byId("title").replaceChildren(...shown.map((part) => el("span", {}, part)));
}

function showControls() {
  sliders.show(query.emotion);
  showFilters?.(query.filters);
  for (const name of ["phrase", "text", "size"]) {
    // Setting a field's value, even to itself, would end a Japanese word in mid-composition.
    if (byId(name).value !== String(query[name])) byId(name).value = query[name];
  }
  byId("results").style.setProperty("--size", `${query.size}px`);
  byId("back").hidden = !query.like;
  document.body.classList.toggle("resting", Boolean(query.like));
}

byId("phrase").oninput = ({ target }) => ask({ phrase: target.value });
byId("size").oninput = ({ target }) => change({ size: Number(target.value) });
byId("text").oninput = ({ target }) => change({ text: target.value });
byId("clear").onclick = () => ask({ emotion: new Map() });
byId("back").onclick = () => goTo("");
byId("more").onclick = () => change({ top: Math.min(query.top + PAGE, MOST_RESULTS) });
byId("start").onsubmit = (event) => {
  event.preventDefault();
  if (byId("like").value.trim()) goTo(byId("like").value.trim());
};
addEventListener("popstate", () => {
  clearTimeout(addressDue);
  start();
});
closeOnBackdrop(byId("details"));
byId("filters").open = !matchMedia("(max-width: 760px)").matches;

start();
get("/api/index").then((summary) => {
  unset = Object.fromEntries(summary.filters.map(({ name }) => [name, ""]));
  showFilters = filterControls(summary.filters, setFilter);
  byId("count").textContent = `Searching ${counted(summary.fonts, "font")}`;
  showControls();
}, complain);
