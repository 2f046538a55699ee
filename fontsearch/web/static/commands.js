// Every command on cues, with its key. Those with a `label` also get a button.

import { pickOwnFont } from "./cues.js";
import { button, byId, closeOnBackdrop, el } from "./dom.js";
import * as editing from "./editing.js";
import { tell } from "./notices.js";
import { save } from "./saving.js";
import { canRedo, canUndo, redo, select, selectedCue, state, undo } from "./work.js";

const always = () => true;
const buttons = new Map();

function nextToCheck() {
  if (editing.selectNext(editing.needsCheck)) return;
  tell("No cue breaks a guideline or has a doubtful word.");
}

function find() {
  byId("finding").hidden = false;
  byId("find").select();
  byId("find").focus();
}

function commandsFor(stage) {
  const command = (keys, about, act, label = null, can = selectedCue) => ({
    keys: keys.split(" "),
    about,
    act,
    label,
    can,
  });
  return [
    command("Space", "Play or pause", () => stage.play(!stage.playing), null, always),
    command("ArrowDown J", "The next cue", () => select(state.selected + 1)),
    command("ArrowUp K", "The cue before", () => select(state.selected - 1)),
    command("Enter", "Edit its words", () => byId("cue-words").focus()),
    command("T", "Edit its times", () => byId("cue-start").focus()),
    command("[", "Start it now", () => editing.setTime("start", stage.time)),
    command("]", "End it now", () => editing.setTime("end", stage.time)),
    command("S Ctrl+Enter", "Split it", editing.split, "Split"),
    command("M", "Merge it with the next", editing.merge, "Merge"),
    command("I", "Insert a cue", () => editing.insert(stage.time), "Insert", always),
    command("Delete Backspace", "Delete it", editing.remove, "Delete"),
    command("F", "Choose its font", () => pickOwnFont(state.selected)),
    command("A", "Make its emotion and font automatic", () => editing.automatic()),
    command("Ctrl+Z", "Undo", undo, "Undo", canUndo),
    command("Ctrl+Shift+Z Ctrl+Y", "Redo", redo, "Redo", canRedo),
    command("N", "The next cue with a warning", nextToCheck, "Next to check"),
    command("/", "Search and replace", find, "Search"),
    command("Ctrl+S", "Save a draft", () => save("json"), null, always),
    command("?", "List the keys", () => byId("keys").showModal(), "Keys", always),
  ];
}

function nameOf({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // AltGr, which some keyboards need for [ and ], counts as Ctrl and Alt.
  if (altKey) return /^[[\]]$/.test(key) ? key : "";
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Whether the focused control has its own use for a key. */
function isTaken(name, target) {
  if (name === "Ctrl+S") return false;
  if (target.id === "cue-words") return !name.startsWith("Ctrl+");
  if (target.matches("input.field:not([type=color])")) return true;
  if (target.matches("select")) return !name.startsWith("Ctrl+");
  if (target.matches("input")) return /^(Space|Enter|Arrow)/.test(name);
  const isSelected = target.matches("[data-selected] .words");
  return target.matches("button, a") && !isSelected && /^(Space|Enter)$/.test(name);
}

export function showCommands() {
  for (const [command, control] of buttons) control.disabled = !command.can();
}

export function startCommands(stage) {
  const commands = commandsFor(stage);
  for (const command of commands) {
    const { keys, about, act, label } = command;
    byId("key-list").append(el("dt", {}, keys.join(", ")), el("dd", {}, about));
    const clicked = ({ detail, target }) => {
      // After a click, Space should play, and not repeat the command.
      if (detail) target.blur();
      act();
    };
    if (label) buttons.set(command, button("link", label, clicked, { title: keys[0] }));
  }
  byId("commands").append(...buttons.values());
  closeOnBackdrop(byId("keys"));
  addEventListener("keydown", (event) => {
    const { target, key, isComposing } = event;
    if (!state.work || !key || isComposing || target.closest("dialog")) return;
    if (key === "Escape") {
      if (target.closest("#finding")) byId("finding").hidden = true;
      return target.blur();
    }
    const name = nameOf(event);
    const command = commands.find(({ keys }) => keys.includes(name));
    if (!command?.can() || isTaken(name, target)) return;
    event.preventDefault();
    command.act();
  });
}
