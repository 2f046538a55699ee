// The server's formats, sensitivities, guidelines and limits.

import options from "/captions/options.js";

export { options };

const MEGABYTE = 1024 * 1024;

/** `kind` is "subtitles" or "recording". */
export function refuseLarge(kind, file) {
  if (file.size <= options.largest[kind]) return;
  const megabytes = (options.largest[kind] / MEGABYTE).toLocaleString("en");
  throw new Error(`${file.name}: is over the limit of ${megabytes} MB; use “fontsearch caption”`);
}
