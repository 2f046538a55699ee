import { showLines } from "./board.js";
import { byId } from "./dom.js";

const rows = Number(new URLSearchParams(location.search).get("lines"));
showLines(byId("board"), { rows: rows >= 1 && rows <= 8 ? Math.floor(rows) : undefined });
