// A note gives way to the next. An error stays until it is dismissed.

import { button, byId, el } from "./dom.js";

function add(kind, message) {
  const notice = el(`p.notice.${kind}`, { message }, message);
  notice.append(button("link", "Dismiss", () => notice.remove()));
  byId("notice").append(notice);
}

export function tell(...notes) {
  const message = notes.filter(Boolean).join(" ");
  if (!message) return;
  byId("notice").querySelector(".note")?.remove();
  add("note", message);
}

export function fail(message) {
  const shown = [...byId("notice").children].some((notice) => notice.message === message);
  if (!shown) add("problem", message);
}

/** `task` as a handler, whose failure is shown. */
export const attempting =
  (task) =>
  async (...given) => {
    try {
      return await task(...given);
    } catch (error) {
      fail(error.message);
    }
  };
