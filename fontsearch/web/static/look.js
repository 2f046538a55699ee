// The controls for how all the cues look, and how readily they leave the quiet font.

import { byId, capitalised } from "./dom.js";
import { options } from "./options.js";
import { edit, sensitivityOf, state } from "./work.js";

const { elements } = byId("look");
const { sensitivities } = options;

function set(name, value) {
  edit({ look: { ...state.work.look, [name]: value } });
}

export function showLook() {
  const { work, layout } = state;
  const look = work.look ?? {};
  if (document.activeElement !== elements.size) {
    elements.size.value = look.size ? Math.round(look.size) : "";
  }
  elements.size.placeholder = look.size || !layout ? "" : Math.round(layout.size);
  if (layout) elements.colour.value = layout.colour;
  elements.position.value = look.position ?? "bottom";
  elements.box.checked = Boolean(look.box);
  elements.highlight.checked = Boolean(look.highlight);
  const level = sensitivityOf(work) ?? sensitivities.normal;
  const off = (name) => Math.abs(sensitivities[name] - level);
  [elements.sensitivity.value] = Object.keys(sensitivities).sort((a, b) => off(a) - off(b));
}

elements.sensitivity.append(
  ...Object.keys(sensitivities).map((name) => new Option(capitalised(name), name)),
);
elements.sensitivity.onchange = ({ target }) => edit({ sensitivity: sensitivities[target.value] });
elements.size.onchange = ({ target }) => {
  if (target.reportValidity()) set("size", Number(target.value) || undefined);
};
elements.colour.onchange = ({ target }) => set("colour", target.value);
elements.position.onchange = ({ target }) => set("position", target.value);
elements.box.onchange = ({ target }) => set("box", target.checked);
elements.highlight.onchange = ({ target }) => set("highlight", target.checked);
byId("look").onsubmit = (event) => event.preventDefault();
