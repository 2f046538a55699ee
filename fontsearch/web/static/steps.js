// The browser's history gets one entry for each search, and not one for each key or pixel.

// Safari allows a page a hundred changes of address in ten seconds.
const WRITE_DELAY = 200;
// After this long, the search on screen has been looked at.
const PAUSE = 1500;

let editing = null; // The control whose changes still go into the newest entry.
let lastChange = 0;
let keyHeld = false;
let due = null;
let timer;

function flush() {
  if (due) history.replaceState(null, "", due);
  due = null;
}

/** The same search, at a new address. */
export function amend(address) {
  due = address;
  clearTimeout(timer);
  timer = setTimeout(flush, WRITE_DELAY);
}

/** A new search. `control` is what is being edited, and `goesOn` says that it was only added to. */
export function step(address, control = null, goesOn = false) {
  const paused = performance.now() - lastChange > PAUSE && !goesOn;
  if (control && control === editing && !paused) {
    amend(address);
  } else {
    flush();
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
  }
  editing = control;
  lastChange = performance.now();
}

/** Whatever changes next is another search. */
export function settle() {
  editing = null;
}

addEventListener("keydown", () => (keyHeld = true), true);
addEventListener("keyup", () => (keyHeld = false), true);
addEventListener("change", () => keyHeld || settle(), true);
addEventListener("focusout", settle);
addEventListener("pagehide", flush);
addEventListener("popstate", () => {
  due = null;
  settle();
});
