// Works kept in the browser, so that a reload or a crash loses nothing.

import { coalesced } from "./dom.js";
import { fail } from "./notices.js";

const settle = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;
const waiting = new Map(); // By id: the record to write, or null to remove it.
let safe = true;

async function works(mode) {
  if (!database) {
    const request = indexedDB.open("fontsearch.captions", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("works");
    database = settle(request);
  }
  return (await database).transaction("works", mode).objectStore("works");
}

const write = coalesced(async () => {
  try {
    const store = await works("readwrite");
    for (const [id, record] of waiting) record ? store.put(record, id) : store.delete(id);
    waiting.clear();
    await new Promise((resolve, reject) => {
      Object.assign(store.transaction, { oncomplete: resolve, onabort: reject });
    });
    safe = !waiting.size;
  } catch {
    fail("This browser cannot keep your work; use Save draft before you leave the page.");
  }
});

function put(id, record) {
  waiting.set(id, record);
  safe = false;
  return write();
}

export const keep = (work, video) =>
  put(work.id, { work, video: video && { ...video, file: null }, time: Date.now() });

export const forget = (id) => put(id, null);

/** Whether all that was to be kept is on disk. */
export const isSafe = () => safe;

/** The latest first. */
export async function keptWorks() {
  try {
    return (await settle((await works("readonly")).getAll())).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}
