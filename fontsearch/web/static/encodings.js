// Where the server's words on a subtitle file name the command's --encoding, the page has a menu.

import { byId, el } from "./dom.js";

const OPTION = " with --encoding";
const ENCODINGS = {
  "utf-8": "Unicode",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "iso-8859-2": "Central European",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic",
  "koi8-r": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1258": "Vietnamese",
  cp874: "Thai",
  cp932: "Japanese",
  "euc-jp": "Japanese",
  cp949: "Korean",
  gb18030: "Simplified Chinese",
  cp950: "Traditional Chinese",
};

/** Adds the menu to the latest such notice. `reopen` is called with the choice. */
export function offerEncodings(reopen) {
  const notice = [...byId("notice").children].findLast((each) => each.message?.includes(OPTION));
  if (!notice) return;
  const choices = Object.entries(ENCODINGS).map(
    ([encoding, writing]) => new Option(`${writing} (${encoding})`, encoding),
  );
  const onchange = ({ target }) => {
    notice.remove();
    reopen(target.value);
  };
  const menu = el("select.field", { onchange, "aria-label": "Encoding" }, [
    new Option("Read it as…", ""),
    ...choices,
  ]);
  notice.firstChild.replaceWith(notice.message.replace(OPTION, " here."), menu);
  notice.message = null; // The same words about another file get a notice and a menu of their own.
}
