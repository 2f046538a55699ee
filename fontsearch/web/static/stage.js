// The picture with its captions. With no video, a clock of its own plays the cues.

import { byId, el, hueOf } from "./dom.js";
import { setIn } from "./type.js";
import { drawingOf, roleOf, state } from "./work.js";

const TIMELINE_STEPS = 400;
const RING = 16;

/** With `decimals`, the time is exact. */
export function clock(time, decimals = 0) {
  const seconds = decimals ? Number(time.toFixed(decimals)) : Math.floor(time);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (text) => String(text).replace(/^\d\b/, "0$&");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two((seconds % 60).toFixed(decimals))}`;
}

/** Text in a face, at the size and weight that the saved file gives it. */
export function run({ text, face, styles = "" }) {
  const node = el("span.run", {}, text);
  if (!face) return node;
  setIn(node, face).classList.add(...styles);
  node.style.fontSize = `${face.scale}em`;
  const growth = face.growth + face.bold * styles.includes("b");
  node.style.webkitTextStrokeWidth = `${(2 * growth) / face.scale}em`;
  return node;
}

/** `draw` makes the node for each run. */
export function linesOf(cue, draw = run) {
  const { face, lines = cue.lines.map((text) => [{ text, face }]) } = drawingOf(cue);
  return lines.map((line) => el("div", { dir: "auto" }, line.map(draw)));
}

export class Stage {
  #video = byId("video");
  #time = 0;
  #playing = false;
  #frameRequest = 0;
  #showing = null;
  #file = null;
  #end = 0;

  /** `showing` hears the positions of the cues on screen, and `scrubbed` a time that was chosen. */
  constructor(showing, scrubbed) {
    this.showing = showing;
    this.#video.ondurationchange = () => state.work && this.show();
    byId("play").onclick = byId("stage").onclick = () => this.play(!this.#playing);
    byId("scrub").oninput = ({ target }) => this.seek(Number(target.value));
    byId("scrub").onchange = () => scrubbed(this.#time);
  }

  get time() {
    return this.#time;
  }

  get playing() {
    return this.#playing;
  }

  get #plays() {
    return this.#video.readyState > 0;
  }

  /** The file is read in place, and not uploaded. */
  load(file) {
    if (file === this.#file) return;
    this.#file = file;
    this.play(false);
    URL.revokeObjectURL(this.#video.src);
    if (file) this.#video.src = URL.createObjectURL(file);
    else this.#video.removeAttribute("src");
    this.#video.load();
    this.#video.currentTime = this.#time;
  }

  show() {
    const { cues } = state.work;
    const [width, height] = state.layout?.frame ?? state.video?.frame ?? [16, 9];
    const recorded = Number.isFinite(this.#video.duration) ? this.#video.duration : 0;
    this.#end = Math.max(recorded, ...cues.map((cue) => cue.end));
    this.#showing = null;
    byId("stage").style.setProperty("--shape", width / height);
    byId("scrub").max = this.#end;
    byId("scrub").style.setProperty("--cues", timeline(cues, this.#end));
    this.#draw();
  }

  seek(time) {
    this.#time = time;
    if (this.#plays) this.#video.currentTime = time;
    this.#draw();
  }

  play(playing) {
    this.#playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.#frameRequest);
    if (!playing) return this.#video.pause();
    if (this.#time >= this.#end || this.#video.ended) this.seek(0);
    if (this.#plays) this.#video.play().catch(() => this.play(false));
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.#time = this.#plays ? this.#video.currentTime : this.#time + (now - before) / 1000;
      before = now;
      this.#draw();
      if (this.#time >= this.#end || this.#video.ended) this.play(false);
      else this.#frameRequest = requestAnimationFrame(tick);
    };
    tick();
  }

  #draw() {
    if (!state.work) return;
    const time = this.#time;
    byId("scrub").value = time;
    byId("scrub").ariaValueText = clock(time);
    byId("clock").textContent = `${clock(time)} / ${clock(this.#end)}`;
    const { cues } = state.work;
    const now = [...cues.keys()].filter((at) => cues[at].start <= time && time < cues[at].end);
    const spoken = now.map((at) => drawingOf(cues[at]).onsets?.findLastIndex((t) => t <= time));
    if (String([now, spoken]) === this.#showing) return;
    this.#showing = String([now, spoken]);
    const captions = state.layout ? now.map((at, n) => caption(cues[at], spoken[n])) : [];
    byId("overlay").replaceChildren(...captions);
    this.showing(now);
  }
}

/** `spoken` is the number of the word to light. */
function caption(cue, spoken) {
  const { frame, size: usual, line, outline, colour, edge, box } = state.layout;
  const { zoom = 1, x = frame[0] / 2, column = 1, top } = drawingOf(cue);
  const share = (pixels) => `${((100 * pixels) / frame[1]).toFixed(3)}cqh`;
  const size = usual * zoom;
  // A ring of shadows, since the text's own stroke is what thickens a hairline font.
  const ring = (shade) =>
    Array.from({ length: RING }, (_, step) => {
      const [angle, reach] = [(2 * Math.PI * step) / RING, outline * size];
      return `${share(reach * Math.cos(angle))} ${share(reach * Math.sin(angle))} ${shade}`;
    }).join();
  const coloured = (each) => {
    const node = run(each);
    node.style.color = (each.word === spoken && each.lit) || each.colour || "";
    node.style.textShadow = ring(each.edge ?? edge);
    return node;
  };
  const node = el("div.caption", {}, linesOf(cue, coloured));
  const [above, beside] = box ? [box.padding, box.sides].map((n) => (n + outline) * size) : [0, 0];
  Object.assign(node.style, {
    top: share((top ?? 0.94 * frame[1] - cue.lines.length * line * size) - above),
    left: share(x + beside * (column - 1)),
    translate: `${-50 * column}%`,
    textAlign: ["left", "center", "right"][column],
    padding: `${share(above)} ${share(beside)}`,
    background: box ? `color-mix(in srgb, ${edge} ${100 * box.opacity}%, transparent)` : "",
    color: colour,
    fontSize: share(size),
    lineHeight: line,
  });
  return node;
}

/** A gradient that shows each stretch of time in its emotion's colour. */
function timeline(cues, end) {
  const colours = Array(TIMELINE_STEPS).fill("var(--line)");
  const step = (time) => Math.floor((time / end) * TIMELINE_STEPS);
  const quietFirst = (a, b) => (roleOf(b) === "neutral") - (roleOf(a) === "neutral");
  for (const cue of [...cues].sort(quietFirst)) {
    colours.fill(hueOf(roleOf(cue)), step(cue.start), step(cue.end) + 1);
  }
  const stops = colours.map((colour, at) => `${colour} 0 ${((at + 1) * 100) / TIMELINE_STEPS}%`);
  return `linear-gradient(to right, ${stops.join()})`;
}
