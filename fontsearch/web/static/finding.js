// Search and replace. The words are plain text, and a space in them also matches a line break.

import { byId, counted } from "./dom.js";
import { retyped, selectNext } from "./editing.js";
import { tell } from "./notices.js";
import { edit, selectedCue, state } from "./work.js";

const textOf = (cue) => cue.lines.join("\n");

function pattern() {
  const literal = (letter) => letter.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  const letters = [...byId("find").value.normalize()].map((letter) =>
    /\s/.test(letter) ? "\\s" : literal(letter),
  );
  // Japanese breaks between any two letters.
  const source = letters.reduce((all, each) => all + (each > "\u2e7f" ? "\\n?" : "") + each, "");
  return new RegExp(
    source.replace(/^\\n\?/, "") || "(?!)",
    byId("match-case").checked ? "gu" : "giu",
  );
}

const matcher = () => {
  const wanted = pattern();
  return (cue) => textOf(cue).match(wanted)?.length ?? 0;
};

export function showFound() {
  const count = byId("find").value && state.work.cues.filter(matcher()).length;
  byId("found").textContent = count === "" ? "" : `In ${counted(count, "cue")}`;
}

function replaceIn(chosen) {
  const [wanted, matches] = [pattern(), matcher()];
  let [count, select] = [0, undefined];
  const cues = state.work.cues.map((cue) => {
    if (!chosen(cue) || !matches(cue)) return cue;
    count += matches(cue);
    const text = textOf(cue).replace(wanted, () => byId("replacement").value);
    const replaced = retyped(cue, text);
    if (cue === selectedCue()) select = replaced;
    return replaced;
  });
  if (count) edit({ cues }, { select });
  return count;
}

byId("find").oninput = byId("match-case").onchange = showFound;
byId("finding").onsubmit = (event) => {
  event.preventDefault();
  selectNext(matcher());
};
byId("replace").onclick = () => {
  replaceIn((cue) => cue === selectedCue());
  selectNext(matcher());
};
byId("replace-all").onclick = () => tell(`Made ${counted(replaceIn(Boolean), "replacement")}.`);
