// Draw live captions as the server sends them, and find the server again when it is lost.

import { arrange, el } from "./dom.js";
import { setIn } from "./type.js";

const IDLE_SECONDS = 7;
const RETRY_SECONDS = 1;

/** Shows the last `rows` lines in `board`. `onlines` is given all the lines of each event. */
export function showLines(board, { rows = 2, onlines = () => {} } = {}) {
  const list = el("div.rows", { "--rows": rows, role: "log" });
  board.append(list);
  let [nodes, last, fading, faded] = [new Map(), "", null, new Set()];
  const keyOf = (line) => JSON.stringify([line.number, line.text, line.final, line.font]);

  function draw({ look, lines }) {
    const [width, height] = look.size;
    const { margin, colour, outline } = look;
    const shares = { "of-width": width, "of-height": height, margin, colour, outline };
    for (const [name, value] of Object.entries(shares)) list.style.setProperty(`--${name}`, value);
    list.dataset.position = look.position;
    list.classList.toggle("boxed", look.box);
    // Lines that have faded out do not come back with the next words.
    const shown = lines.filter((line) => !faded.has(keyOf(line))).slice(-rows);
    nodes = new Map(shown.map((line) => [keyOf(line), nodes.get(keyOf(line)) ?? rowOf(line)]));
    arrange(list, [...nodes.values()]);
    list.classList.remove("idle");
    clearTimeout(fading);
    fading = setTimeout(() => {
      list.classList.add("idle");
      faded = new Set(lines.map(keyOf));
    }, IDLE_SECONDS * 1000);
    onlines(lines);
  }

  function connect() {
    const events = new EventSource("/api/live/events");
    events.onmessage = ({ data }) => {
      if (data !== last) draw(JSON.parse(data));
      last = data;
    };
    // A browser tries again by itself, except after an answer that is an error.
    events.onerror = () => {
      if (events.readyState === EventSource.CLOSED) setTimeout(connect, RETRY_SECONDS * 1000);
    };
  }
  connect();
}

function rowOf({ text, final, face, scale }) {
  const properties = { dir: "auto", "--scale": scale, "aria-hidden": String(!final) };
  return setIn(el(final ? "div.row" : "div.row.tentative", properties, el("span", {}, text)), face);
}
