// The search view. `query` is its whole state: the controls change it, and all else follows.

import { get, post } from "./api.js";
import { Cards } from "./cards.js";
import { showDetails, strongestTags } from "./details.js";
import { button, byId, closeOnBackdrop, coalesced, counted, toast } from "./dom.js";
import { Fetcher } from "./fetching.js";
import { filterControls } from "./filters.js";
import { MOST_RESULTS, PAGE, addressOf, drawing, emotionText, felt, readAddress } from "./query.js";
import { showReading, showTitle, withSuggestions } from "./reading.js";
import { getShortlist, startExport, unstar } from "./shortlist.js";
import { Sliders } from "./sliders.js";
import { amend, settle, step } from "./steps.js";

let query = readAddress();
let showFilters;
let unset = {}; // Every filter, blank. It keeps them in one order in the address.
let indexSize;
let scripts = []; // Those that the last search asked for, in any way.
let staying = []; // Downloaded fonts keep their places, even if they turn out to lack a character.

const complain = (error) => toast(error.message, 10);
const refresh = coalesced(search);
const sliders = new Sliders((emotion, control) => ask({ emotion }, control));
const addSlider = (word) => sliders.add(word).catch(complain);
const setFilter = (name, value, control) =>
  ask({ like: query.like, filters: { ...unset, ...query.filters, [name]: value } }, control);
const on = { like: ({ id }) => goTo({ like: id }), details, tag: addSlider, download };
const cards = new Cards(byId("results"), on);
const fetcher = new Fetcher({ arrived: redraw, onDisk: () => setFilter("on_disk", true) });

function adopt(changes) {
  query = { ...query, ...changes };
  showControls();
  if (Object.keys(changes).join() === "size") return; // That is the style sheet's business alone.
  staying = [];
  fetcher.setActive(Boolean(query.text.trim() || query.paragraph));
  return refresh();
}

/** The same question, shown in another way. */
function change(changes) {
  amend(addressOf({ ...query, ...changes }));
  return adopt(changes);
}

/** A new question, whose best answers are at the top. */
function ask(changes, control, goesOn) {
  const asked = { like: "", view: "", top: PAGE, ...changes };
  step(addressOf({ ...query, ...asked }), control, goesOn);
  adopt(asked);
  const hidden = byId("found").getBoundingClientRect().top;
  if (hidden < 0) scrollBy(0, hidden);
}

/** For a control that goes away with the results that it was among. */
function goTo(changes) {
  ask(changes);
  byId("found").focus({ preventScroll: true });
}

async function details({ id }) {
  try {
    showDetails(await get("/api/font", { font: id, ...drawing(query, scripts) }), on);
    fetcher.survey();
  } catch (error) {
    complain(error);
  }
}

function redraw() {
  const { open, dataset } = byId("details");
  const again = (font) => byId("details").open && font.id === dataset.font && showDetails(font, on);
  const described =
    open && get("/api/font", { font: dataset.font, ...drawing(query, scripts) }).then(again);
  return Promise.all([refresh(), described]);
}

async function download({ id }, style) {
  const { faces } = await post("/api/download", { font: id, ...drawing(query, scripts) });
  const at = cards.results.findIndex((result) => result.id === id);
  const face = faces.find((each) => each.style === style) ?? faces[0];
  if (at >= 0) staying.push({ at, result: { ...cards.results[at], face } });
  await redraw();
}

async function answerTo(asked) {
  const { phrase, method, filters, top, like, without } = asked;
  if (asked.view) return getShortlist(drawing(asked, scripts));
  const text = [...asked.text.trim().normalize()].filter((c) => !without.includes(c)).join("");
  const listing = { ...filters, ...drawing(asked), text, top, faces: true, fold: true };
  const emotion = emotionText(asked);
  if (!like) return get("/api/search", { emotion, phrase, method, browse: true, ...listing });
  const answer = await get("/api/similar", { ...listing, font: like, show: scripts });
  const font = await get("/api/font", { font: like, ...drawing(asked, answer.show) });
  const face = font.faces.find((each) => each.source) ?? font.faces[0];
  return { ...answer, model: { ...font, face, tags: strongestTags(font, 3) } };
}

async function search() {
  const asked = query;
  try {
    show(asked, await answerTo(asked));
  } catch (error) {
    byId("results").classList.add("stale");
    byId("more").hidden = true;
    showTitle(asked, asked.like);
    showReading(null);
    notify(true, ...withSuggestions(error.message, correct));
  }
  fetcher.survey();
}

function correct(meant, { name, typed }) {
  if (name === "font") goTo({ like: meant });
  else if (name === "emotion") {
    goTo({ emotion: new Map(felt(query).map(([word, w]) => [word === typed ? meant : word, w])) });
  } else if (query.filters[name]) {
    const values = query.filters[name].split(",");
    const wrong = values.find((value) => value.trim().toLowerCase() === typed) ?? values[0];
    setFilter(name, values.with(values.indexOf(wrong), meant).join(","));
  } else respell(typed, meant);
}

function respell(typed, meant) {
  const { phrase } = query;
  const at = typed ? phrase.toLowerCase().indexOf(typed.toLowerCase()) : -1;
  goTo({ phrase: at < 0 ? meant : phrase.slice(0, at) + meant + phrase.slice(at + typed.length) });
}

function show(asked, { results, model, fonts = indexSize, ...answer }) {
  byId("more").hidden =
    Boolean(asked.view) || results.length < asked.top || asked.top >= MOST_RESULTS;
  for (const { at, result } of staying) {
    if (!results.some(({ id }) => id === result.id)) results.splice(at, 0, result);
  }
  byId("results").classList.remove("stale");
  byId("results").classList.toggle("compared", Boolean(asked.view));
  byId("results").classList.toggle("paragraphs", Boolean(asked.paragraph));
  if (!asked.like) scripts = answer.show ?? scripts;
  cards.show(results, model);
  showTitle(asked, model?.name);
  showReading(answer.reading, { tag: addSlider, respell });
  byId("export").hidden = !(asked.view && results.length);
  notify(false, ...(asked.view ? shortlistNotes(results, answer) : notes(asked, results, answer)));
  if (indexSize !== undefined && fonts !== indexSize) describeIndex();
}

function shortlistNotes(results, { gone }) {
  if (!gone.length) return results.length ? [] : ["Star a font to keep it here."];
  const remove = button("link", "Take off the list", () => unstar(gone));
  return [`Not in this index: ${gone.join(", ")}. `, remove];
}

function notes(asked, results, { narrowing, note, is_name: isName }) {
  const parts = [];
  const ignored = [...asked.without].filter((each) => asked.text.normalize().includes(each));
  const ignore = (more) => () => goTo({ like: query.like, without: more && query.without + more });
  if (isName && felt(asked).length) {
    const alone = button("link", "Search for the name alone", () => goTo({ emotion: new Map() }));
    parts.push("That is a font’s name, but a feeling is set too. ", alone, " ");
  }
  if (note) parts.push(`${note}. `);
  if (narrowing && narrowing.characters !== narrowing.ignored) {
    parts.push(button("link", "Show the others too", ignore(narrowing.characters)), " ");
  } else if (ignored.length) {
    const insist = button("link", "Show only those that do", ignore(""));
    parts.push(`These fonts may not draw ${ignored.join(" ")}. `, insist, " ");
  }
  if (!results.length && Object.values(asked.filters).some(Boolean)) {
    const clear = button("link", "Clear them", () => goTo({ like: query.like, filters: {} }));
    parts.push(`No font passes the filters${asked.text.trim() && " and draws your text"}. `, clear);
  } else if (!results.length && !narrowing) {
    parts.push("No font was found.");
  }
  return parts;
}

function notify(isProblem, ...parts) {
  byId("notice").classList.toggle("problem", isProblem);
  byId("notice").replaceChildren(...parts);
}

function showControls() {
  const { like, view, phrase } = query;
  sliders.show(query.emotion);
  showFilters?.(query.filters);
  for (const name of ["phrase", "text", "size"]) {
    // Setting a field's value, even to itself, would end a Japanese word in mid-composition.
    if (byId(name).value !== String(query[name])) byId(name).value = query[name];
  }
  byId("paragraph").checked = Boolean(query.paragraph);
  byId("results").style.setProperty("--size", `${query.size}px`);
  byId("fonts").ariaCurrent = view ? null : "page";
  byId("shortlist").ariaCurrent = view ? "page" : null;
  byId("back").hidden = !(like || view);
  byId("count").hidden = Boolean(view);
  byId("ideas").hidden = Boolean(like || view || phrase.trim() || felt(query).length);
  document.body.classList.toggle("resting", Boolean(like || view));
  // The name that a bookmark gets.
  const asked = like ? [`Like ${like}`] : [...felt(query).map(([word]) => word), phrase];
  const words = view ? "Shortlist" : asked.filter(Boolean).join(", ").slice(0, 80);
  document.title = words ? `${words} · fontsearch` : "fontsearch";
}

async function describeIndex() {
  indexSize = undefined;
  const { fonts, filters } = await get("/api/index").catch(() => ({}));
  indexSize = fonts ?? 0;
  if (!filters) return;
  unset = Object.fromEntries(filters.map(({ name }) => [name, ""]));
  showFilters = filterControls(filters, setFilter);
  byId("count").textContent = `Searching ${counted(fonts, "font")}`;
  showControls();
}

/** A link that changes the search in place, unless it is opened elsewhere. */
function inPlace(link, changes) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(changes());
  };
}

byId("phrase").onbeforeinput = ({ target: { selectionStart, selectionEnd, value } }) => {
  if (value && selectionEnd - selectionStart === value.length) settle(); // It is typed over.
};
byId("phrase").oninput = ({ target: { value }, isComposing }) =>
  ask({ phrase: value }, "phrase", isComposing || value.startsWith(query.phrase));
byId("phrase").onkeydown = (event) => {
  // Safari ends a composition before it sends the Enter that ended it, as key 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  if (query.like || query.view) ask({});
  settle();
};
byId("size").oninput = ({ target }) => change({ size: Number(target.value) });
byId("text").oninput = ({ target }) => change({ text: target.value });
byId("paragraph").oninput = ({ target }) => change({ paragraph: target.checked ? "true" : "" });
byId("clear").onclick = () => ask({ emotion: new Map() });
byId("back").onclick = () => goTo({ like: query.view && query.like });
byId("more").onclick = async () => {
  const shown = byId("results").children.length;
  await change({ top: Math.min(query.top + PAGE, MOST_RESULTS) });
  (byId("results").children[shown] ?? byId("results").lastChild).querySelector(".name").focus();
};
startExport(() => drawing(query, scripts));
inPlace(byId("fonts"), () => ({}));
inPlace(byId("shortlist"), () => ({ view: "shortlist", like: query.like }));
for (const idea of byId("ideas").querySelectorAll("a")) {
  const { emotion, phrase } = readAddress(idea.search);
  inPlace(idea, () => ({ emotion, phrase }));
}
addEventListener("popstate", () => {
  // The user's text, and how it is shown, belong to no one search.
  const { text, size, paragraph } = query;
  byId("details").close();
  change({ ...readAddress(), text, size, paragraph });
});
addEventListener("shortlist", () => query.view && refresh());
addEventListener("focus", () => refresh()); // The index may have changed in a terminal meanwhile.
closeOnBackdrop(byId("details"));
byId("filters").open = !matchMedia("(max-width: 760px)").matches;

adopt({});
describeIndex();
