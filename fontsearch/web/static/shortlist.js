// The starred fonts, kept in the browser, and their export.

import { address, call, get } from "./api.js";
import { button, byId, el, toast } from "./dom.js";
import { stored } from "./stored.js";

const MOST_PICKS = 100;

const picks = stored("shortlist", [], (list) => list.every((pick) => pick.id && pick.style));
const isStarred = (id) => picks.get().some((pick) => pick.id === id);

function keep(list) {
  picks.set(list);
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
}

const listing = (drawing) => ({
  font: picks.get().map(({ id }) => id),
  style: picks.get().map(({ style }) => style),
  ...drawing,
});

export const getShortlist = (drawing) => get("/api/shortlist", listing(drawing));

export async function saveShortlist(drawing) {
  const page = await (await call("/api/shortlist.html", listing(drawing))).blob();
  const href = URL.createObjectURL(page);
  el("a", { href, download: "font-shortlist.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The browser makes the PDF, from the same page. */
export function printShortlist(drawing) {
  const frame = el("iframe", { id: "printed", title: "The shortlist to print", tabIndex: -1 });
  frame.src = address("/api/shortlist.html", listing(drawing));
  frame.onload = async () => {
    await Promise.allSettled([...frame.contentDocument.fonts].map((font) => font.load()));
    frame.contentWindow.print();
  };
  byId("printed")?.remove();
  document.body.append(frame);
}

addEventListener("storage", () => {
  showStars();
  dispatchEvent(new Event("shortlist"));
});
showStars();
