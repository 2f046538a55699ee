// One slider for each feeling: the usual ones, and any word that the user adds.

import { get } from "./api.js";
import { arrange, button, byId, el, hueOf } from "./dom.js";
import { withSuggestions } from "./reading.js";

const USUAL = ["happy", "sad", "angry", "calm", "fearful", "surprised", "playful", "elegant"];
const ADDED_AT = 0.6;

export class Sliders {
  #rows = new Map();
  #made = 0;

  /** `changed` is called with a new map of weights, and the slider if one is being moved. */
  constructor(changed) {
    this.changed = changed;
    this.weights = new Map();
    byId("word").oninput = () => (byId("word-problem").textContent = "");
    byId("add").onsubmit = (event) => {
      event.preventDefault();
      this.#submit(byId("word").value);
    };
  }

  async #submit(typed) {
    try {
      await this.add(typed);
      byId("word").value = "";
      byId("word-problem").textContent = "";
    } catch (error) {
      const words = withSuggestions(error.message, (meant) => this.#submit(meant));
      byId("word-problem").replaceChildren(...words);
    }
  }

  /** Fails if the server does not know the word. */
  async add(typed) {
    const word = typed
      .replace(/[,;:=、]/g, " ")
      .trim()
      .toLowerCase();
    if (!word) return;
    await get("/api/search", { emotion: `${word}=1`, top: 1 });
    this.#set(word, this.weights.get(word) || ADDED_AT);
    this.#rows.get(word).querySelector("input").focus();
  }

  show(weights) {
    this.weights = weights;
    const rows = [...new Set([...USUAL, ...weights.keys()])].map((word) => {
      if (!this.#rows.has(word)) this.#rows.set(word, this.#row(word));
      const [row, weight] = [this.#rows.get(word), weights.get(word) ?? 0];
      const percent = Math.round(weight * 100);
      row.classList.toggle("off", !weight);
      row.style.setProperty("--amount", weight);
      row.querySelector("input").value = percent;
      row.querySelector(".amount").textContent = percent;
      return row;
    });
    arrange(byId("sliders"), rows);
  }

  #set(word, weight, control) {
    const weights = new Map(this.weights).set(word, weight);
    if (weight === null) weights.delete(word);
    this.changed(weights, control);
  }

  #row(word) {
    const id = `slider-${this.#made++}`;
    const oninput = ({ target }) => this.#set(word, target.value / 100, id);
    const remove = () => {
      this.#set(word, null);
      byId("word").focus();
    };
    return el(
      "div.slider",
      { "--hue": hueOf(word) },
      el("label", { htmlFor: id, title: word }, word),
      el("input", { id, type: "range", min: 0, max: 100, oninput }),
      el("span.amount", { "aria-hidden": true }),
      USUAL.includes(word) ? null : button("link", "×", remove, { "aria-label": `Remove ${word}` }),
    );
  }
}
