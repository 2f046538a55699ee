// Elements are built, never parsed, so that a font's name or a cue's words can only be text.

export const byId = (id) => document.getElementById(id);

/** `el("a.link", {href}, "Save")`. Null children are left out, and `--name` sets a CSS variable. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

export const button = (classes, label, onclick, properties = {}) =>
  el(`button.${classes}`, { type: "button", onclick, ...properties }, label);

/** Puts `nodes` in `list`, moving as few as it can, since a moved node loses the focus. */
export function arrange(list, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...list.children]) if (!wanted.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const node of nodes) {
    if (node === next) next = next.nextElementSibling;
    else list.insertBefore(node, next);
  }
}

/** Runs `work` one call at a time. Calls made meanwhile become one more run, with no delay. */
export function coalesced(work) {
  let running = null;
  let due = false;
  async function drain() {
    try {
      while (due) {
        due = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    due = true;
    running ??= drain();
    return running;
  };
}

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const HUES = new Map([
  ["happy", "#e8a317"],
  ["sad", "#5b8fe0"],
  ["angry", "#e0503a"],
  ["calm", "#4fa88b"],
  ["fearful", "#8d6fd1"],
  ["surprised", "#ee7d32"],
  ["playful", "#e2679f"],
  ["elegant", "#a88a5e"],
  ["neutral", "#a09d97"],
]);

export function hueOf(feeling) {
  const angle = [...feeling].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  return HUES.get(feeling) ?? `hsl(${angle} 45% 55%)`;
}

export const dot = (feeling) => el("span.dot", { "--hue": hueOf(feeling) });

/** Has the browser save `blob` under the name `download`. */
export function hand(blob, download) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let fading;

export function toast(message, seconds = 3) {
  const node = byId("toast");
  node.hidePopover();
  node.showPopover();
  node.textContent = message;
  clearTimeout(fading);
  fading = setTimeout(() => node.hidePopover(), seconds * 1000);
}

export function closeOnBackdrop(dialog) {
  dialog.addEventListener("mousedown", ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
    if (target === dialog && outside) dialog.close();
  });
}
