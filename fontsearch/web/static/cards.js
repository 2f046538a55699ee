// The list of results. A card is kept from one search to the next, so a slider only reorders them.

import { actionsFor, remarksOn } from "./actions.js";
import { arrange, button, counted, el } from "./dom.js";
import { mayFetch } from "./fetching.js";
import { star } from "./shortlist.js";
import { licenceOf, specimen } from "./type.js";

export class Cards {
  #kept = new Map();
  results = [];

  /** `on` holds what to call: `like(font)`, `details(font)` and `download(font, style)`. */
  constructor(list, on) {
    this.list = list;
    this.on = on;
  }

  /** `model` is the font that the others are like, if there is one. */
  show(results, model = null) {
    const focused = document.activeElement.closest(".card");
    const kept = new Map();
    const cards = (model ? [model, ...results] : results).map((result) => {
      const { id, name, license, commercial, variants, face } = result;
      const key = JSON.stringify([id, name, license, commercial, variants, face.style, face.save]);
      const card = this.#kept.get(key) ?? this.#card(result);
      const drawn = JSON.stringify([face.source, face.text, face.remarks, face.picture?.length]);
      if (card.drawn !== drawn) {
        card.querySelector(".specimen").replaceWith(specimen(face, name));
        card.querySelector(".remarks").replaceWith(remarksOn(face));
        card.drawn = drawn;
      }
      card.classList.toggle("model", result === model);
      const line = card.querySelector(".tags");
      const tags = (result.tags ?? []).map(({ tag }) => tag).join(" · ");
      if (line.textContent !== tags) line.textContent = tags;
      kept.set(key, card);
      return mayFetch(card, result, face);
    });
    this.#kept = kept;
    this.results = results;
    const place = [...this.list.children].indexOf(focused);
    arrange(this.list, cards);
    if (focused && !focused.isConnected) {
      const successor = cards.find((card) => card.dataset.font === focused.dataset.font);
      const neighbour = cards[place] ?? cards.at(-1);
      const next = successor?.querySelector(".actions a") ?? neighbour?.querySelector(".name");
      next?.focus({ preventScroll: true });
    }
  }

  #card(font) {
    const { face, name } = font;
    const style = face.style === "Regular" ? null : el("span.quiet", {}, ` ${face.style}`);
    const licence = licenceOf(font);
    const tone = font.commercial === false ? "warning" : "quiet";
    const like = button("link.like", "More like this", () => this.on.like(font), {
      "aria-label": `More like this: ${name}`,
    });
    const named = (label, id) => button("name", label, () => this.on.details({ id }));
    const variants = font.variants?.map((each) =>
      button("link", each, () => this.on.details({ id: each })),
    );
    return el(
      "li.card",
      { "data-font": font.id },
      el(
        "header",
        {},
        el("h2", {}, named(name, font.id), style),
        el(`span.licence.${tone}`, { title: licence }, licence),
        star(font, face),
      ),
      el("div.specimen"),
      el("p.remarks"),
      el(
        "footer",
        {},
        el("span.tags.quiet"),
        el("span.actions", {}, like, actionsFor(font, face, this.on)),
      ),
      variants
        ? el(
            "details.variants",
            {},
            el("summary", {}, counted(variants.length, "variant")),
            variants,
          )
        : null,
    );
  }
}
