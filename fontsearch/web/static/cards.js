// The list of results. A card is kept from one search to the next, so a slider only reorders them.

import { actionsFor } from "./actions.js";
import { arrange, button, el } from "./dom.js";
import { licenceOf, specimen } from "./type.js";

export class Cards {
  #kept = new Map();

  /** `on` holds what to call: `like(font)`, `details(font)` and `arrived()`. */
  constructor(list, on) {
    this.list = list;
    this.on = on;
  }

  /** `model` is the font that the others are like, if there is one. */
  show(results, text, model = null) {
    const kept = new Map();
    const cards = (model ? [model, ...results] : results).map((result) => {
      const { id, name, license, commercial, face } = result;
      const key = JSON.stringify([id, name, license, commercial, face.style, face.source]);
      const card = this.#kept.get(key) ?? this.#card(result);
      if (card.text === undefined || (face.source && card.text !== text)) {
        card.querySelector(".specimen").replaceWith(specimen(face, text, name));
        card.text = text;
      }
      card.classList.toggle("model", result === model);
      const [line, tags] = [
        card.querySelector(".tags"),
        result.tags.map(({ tag }) => tag).join(" · "),
      ];
      if (line.textContent !== tags) line.textContent = tags;
      kept.set(key, card);
      return card;
    });
    this.#kept = kept;
    arrange(this.list, cards);
  }

  #card(font) {
    const { face } = font;
    const style = face.style === "Regular" ? null : el("span.quiet", {}, ` ${face.style}`);
    const licence = licenceOf(font);
    const tone = font.commercial === false ? "warning" : "quiet";
    const like = button("link.like", "More like this", () => this.on.like(font), {
      "aria-label": `More like this: ${font.name}`,
    });
    const arrived = async () => {
      const focused = card.contains(document.activeElement);
      await this.on.arrived();
      const successor = [...this.list.children].find((each) => each.dataset.font === font.id);
      if (focused) successor?.querySelector(".actions a")?.focus({ preventScroll: true });
    };
    const card = el(
      "li.card",
      { "data-font": font.id },
      el(
        "header",
        {},
        el(
          "h2",
          {},
          button("name", font.name, () => this.on.details(font)),
          style,
        ),
        el(`span.licence.${tone}`, { title: licence }, licence),
      ),
      el("div.specimen"),
      el(
        "footer",
        {},
        el("span.tags.quiet"),
        el("span.actions", {}, like, actionsFor(font, face, arrived)),
      ),
    );
    return card;
  }
}
