// The picture with its captions. With no video, a clock of its own plays the cues.

import { byId, el, hueOf } from "./dom.js";
import { setIn } from "./type.js";

const TIMELINE_STEPS = 400;
const RING = 16;

export const roleOf = (cue) =>
  cue.origin.role ?? Object.entries(cue.emotion).sort(([, a], [, b]) => b - a)[0][0];

export function clock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(Math.floor(seconds) % 60)}`;
}

/** Text in a face, at the size and weight that the saved file gives it. */
export function run(text, face, styles = "") {
  const node = setIn(el("span.run", {}, text), face);
  node.classList.add(...styles);
  node.style.fontSize = `${face.scale}em`;
  node.style.webkitTextStrokeWidth = `${(2 * face.growth) / face.scale}em`;
  return node;
}

export const linesOf = (drawn, faces) =>
  drawn.lines.map((line) =>
    el(
      "div",
      { dir: "auto" },
      line.map(({ text, face, styles }) => run(text, faces[face], styles)),
    ),
  );

export class Stage {
  #video = byId("video");
  #time = 0;
  #playing = false;
  #frameRequest = 0;
  #showing = null;
  #styled = null;
  #end = 0;

  /** `showing` hears the positions of the cues on screen, and `scrubbed` a time that was chosen. */
  constructor(showing, scrubbed) {
    this.showing = showing;
    this.recording = null;
    byId("play").onclick = byId("stage").onclick = () => this.play(!this.#playing);
    byId("scrub").oninput = ({ target }) => this.seek(Number(target.value));
    byId("scrub").onchange = () => scrubbed(this.#time);
  }

  /** The video's width and height, if there is a picture. */
  get frame() {
    const { videoWidth, videoHeight } = this.#video;
    return videoWidth ? [videoWidth, videoHeight] : null;
  }

  get #plays() {
    return this.#video.readyState > 0;
  }

  /** Whether the browser can play the file. It is read in place, and not uploaded. */
  async load(file) {
    this.play(false);
    URL.revokeObjectURL(this.#video.src);
    this.recording = file;
    const playable = await new Promise((settle) => {
      this.#video.onloadedmetadata = () => settle(true);
      this.#video.onerror = () => settle(false);
      this.#video.src = URL.createObjectURL(file);
    });
    this.seek(this.#time);
    return playable;
  }

  show(styled) {
    this.#styled = styled;
    const { cues, look } = styled;
    const recorded = Number.isFinite(this.#video.duration) ? this.#video.duration : 0;
    this.#end = Math.max(recorded, ...cues.map((cue) => cue.end));
    this.#showing = null;
    byId("stage").style.setProperty("--shape", look.frame[0] / look.frame[1]);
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
    if (!this.#styled) return;
    const time = this.#time;
    byId("scrub").value = time;
    byId("scrub").ariaValueText = clock(time);
    byId("clock").textContent = `${clock(time)} / ${clock(this.#end)}`;
    const { cues } = this.#styled;
    const now = [...cues.keys()].filter((at) => cues[at].start <= time && time < cues[at].end);
    if (String(now) === this.#showing) return;
    this.#showing = String(now);
    byId("overlay").replaceChildren(...now.map((at) => this.#caption(at)));
    this.showing(now);
  }

  #caption(at) {
    const { drawn, faces, look } = this.#styled;
    const share = (pixels) => `${((100 * pixels) / look.frame[1]).toFixed(3)}cqh`;
    const size = look.size * drawn[at].zoom;
    // A ring of shadows, since the text's own stroke is what thickens a hairline font.
    const ring = Array.from({ length: RING }, (_, step) => {
      const [angle, reach] = [(2 * Math.PI * step) / RING, look.outline * size];
      return `${share(reach * Math.cos(angle))} ${share(reach * Math.sin(angle))} black`;
    });
    const caption = el("div.caption", {}, linesOf(drawn[at], faces));
    Object.assign(caption.style, {
      top: share(drawn[at].top),
      fontSize: share(size),
      lineHeight: look.line,
      textShadow: ring.join(),
    });
    return caption;
  }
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
