// The starred fonts, kept in the browser, and their export.

import { address, call, get } from "./api.js";
import { button, byId, el, hand, toast } from "./dom.js";
import { stored } from "./stored.js";
import { runTask, waitFor } from "./tasks.js";

const MOST_PICKS = 100;

const picks = stored("shortlist", [], (list) => list.every((pick) => pick.id && pick.style));
const title = stored("shortlist-title", "", (value) => typeof value === "string");
const isStarred = (id) => picks.get().some((pick) => pick.id === id);

function keep(list) {
  picks.set(list);
  showProblems([]);
  showStars();
  dispatchEvent(new Event("shortlist"));
}

export const unstar = (ids) => keep(picks.get().filter(({ id }) => !ids.includes(id)));

export function star({ id, name }, { style }) {
  const toggle = () => {
    if (isStarred(id)) unstar([id]);
    else if (picks.get().length < MOST_PICKS) keep([...picks.get(), { id, style }]);
    else toast(`A shortlist holds ${MOST_PICKS} fonts; take one off first.`, 10);
  };
  return button("link.star", "", toggle, {
    title: "Shortlist",
    "aria-label": `Shortlist: ${name}`,
    "aria-pressed": isStarred(id),
    "data-id": id,
  });
}

function showStars() {
  for (const each of document.querySelectorAll(".star")) {
    each.setAttribute("aria-pressed", isStarred(each.dataset.id));
  }
  byId("picked").textContent = picks.get().length || "";
  byId("list-title").value = title.get();
}

const listing = (drawing) => ({
  font: picks.get().map(({ id }) => id),
  style: picks.get().map(({ style }) => style),
  ...drawing,
});

export const getShortlist = (drawing) => get("/api/shortlist", listing(drawing));

const sheet = (drawing) => ({ ...listing(drawing), title: title.get().trim() });

async function saveSheet(drawing) {
  const page = await waitFor("Writing the file…", call("/api/shortlist.html", sheet(drawing)));
  hand(await page.blob(), `${title.get().trim() || "font-shortlist"}.html`);
}

async function saveFiles(drawing) {
  const result = await runTask("files", "Downloading", "/api/shortlist/files", sheet(drawing));
  if (!result) return;
  hand(result.file, result.name);
  showProblems(result.notes);
}

/** The browser makes the PDF, from the same page. */
function printSheet(drawing) {
  const frame = el("iframe", { id: "printed", title: "The shortlist to print", tabIndex: -1 });
  frame.src = address("/api/shortlist.html", sheet(drawing));
  frame.onload = async () => {
    await Promise.allSettled([...frame.contentDocument.fonts].map((font) => font.load()));
    frame.contentWindow.print();
  };
  byId("printed")?.remove();
  document.body.append(frame);
}

function showProblems(messages) {
  byId("export-problems").replaceChildren(...messages.map((message) => el("li", {}, message)));
}

function empty() {
  if (!confirm("Take every font off the shortlist?")) return;
  title.set("");
  keep([]);
}

/** `drawing()` gives the parameters that say what the fonts draw. */
export function startExport(drawing) {
  const exports = { "save-files": saveFiles, "save-list": saveSheet, "print-list": printSheet };
  for (const [id, make] of Object.entries(exports)) {
    byId(id).onclick = async () => {
      showProblems([]);
      try {
        await make(drawing());
      } catch (error) {
        showProblems([error.message]);
      }
    };
  }
  byId("list-title").oninput = ({ target }) => title.set(target.value);
  byId("empty-list").onclick = empty;
}

addEventListener("storage", () => {
  showStars();
  dispatchEvent(new Event("shortlist"));
});
showStars();
