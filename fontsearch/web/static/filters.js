// A control for each filter that /api/index lists: a menu, a checkbox or a field.

import { byId, capitalised, el } from "./dom.js";

const isOn = (value) => /^(1|t|true|on|y|yes)$/i.test(value);

/** Draws the controls, and gives the function that shows a search's filters in them. */
export function filterControls(filters, changed) {
  byId("menus").replaceChildren();
  byId("checks").replaceChildren();
  const controls = filters.map(({ name, label, choices, switch: isSwitch }) => {
    if (isSwitch) {
      const box = el("input", { type: "checkbox", oninput: () => changed(name, box.checked) });
      byId("checks").append(el("label.check", {}, box, label));
      return (values) => {
        box.checked = isOn(values[name]);
        return box.checked;
      };
    }
    if (!choices) {
      const field = el("input.field", { "aria-label": label, placeholder: label, maxLength: 300 });
      field.onchange = () => changed(name, field.value.trim());
      byId("menus").append(field);
      return (values) => {
        field.value = values[name] ?? "";
        return Boolean(field.value);
      };
    }
    const menu = el("select.field", { "aria-label": label });
    menu.oninput = () => changed(name, menu.value);
    byId("menus").append(menu);
    return (values) => offer(menu, `any ${label.toLowerCase()}`, choices, values[name] ?? "");
  });
  return (values) => {
    const on = controls.filter((show) => show(values)).length;
    byId("filter-count").textContent = on ? `· ${on} on` : "";
  };
}

/** A value from the address is offered too, whatever it is. */
function offer(menu, blank, choices, chosen) {
  const values = [...new Set(["", ...choices, chosen])];
  if (menu.length !== values.length || [...menu].at(-1).value !== values.at(-1)) {
    menu.replaceChildren(...values.map((value) => new Option(capitalised(value || blank), value)));
  }
  menu.value = chosen;
  return Boolean(chosen);
}
