// Long work on the server: its progress, its Cancel button and its result.

import { call } from "./api.js";
import { button, byId, el } from "./dom.js";

const NEWLINE = 10;
const running = new Map();

export const isBusy = () => running.size > 0;

export function cancel(...tasks) {
  for (const task of tasks) {
    running.get(task)?.abort();
    running.delete(task);
  }
}

/** What `promise` gives, with `words` on screen if it is slow. */
export function waitFor(words, promise) {
  const row = el("div.task", {}, words);
  const slow = setTimeout(() => byId("tasks").append(row), 300);
  return promise.finally(() => {
    clearTimeout(slow);
    row.remove();
  });
}

/** The task's result, with its `file` if it made one, or null if it was cancelled. */
export async function runTask(task, firstWords, path, parameters, body) {
  if (running.has(task)) throw new Error("That work is under way; wait for it, or cancel it.");
  const stop = new AbortController();
  const words = el("span", {}, firstWords);
  const bar = el("progress", { "aria-label": "Progress" });
  const row = el(
    "div.task",
    {},
    words,
    bar,
    button("link", "Cancel", () => stop.abort()),
  );
  running.set(task, stop);
  byId("tasks").append(row);
  try {
    const response = await call(path, parameters, { method: "POST", body, signal: stop.signal });
    const result = await follow(response.body.getReader(), ({ stage, done, total }) => {
      if (stage && words.textContent !== stage) words.textContent = stage;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    });
    return stop.signal.aborted ? null : result;
  } catch (error) {
    if (stop.signal.aborted) return null;
    throw error;
  } finally {
    if (running.get(task) === stop) running.delete(task);
    row.remove();
  }
}

const broken = () => new Error("The server stopped before it had finished; try again.");

async function follow(reader, progressed) {
  const read = async () => (await reader.read().catch(() => ({}))).value;
  let line = [];
  for (let block = await read(); block; block = await read()) {
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE)) {
      const message = JSON.parse(await new Blob([...line, block.subarray(0, end)]).text());
      [line, block] = [[], block.subarray(end + 1)];
      if (message.error) throw new Error(message.error);
      if (message.result) return withFile(message.result, block, read, progressed);
      progressed(message);
    }
    line.push(block);
  }
  throw broken();
}

async function withFile(result, first, read, progressed) {
  if (!result.size) return result;
  // A browser moves blobs to disk, and keeps arrays in memory.
  const parts = [];
  let done = 0;
  for (let block = first; block; block = await read()) {
    parts.push(new Blob([block]));
    done += block.length;
    progressed({ stage: `Receiving ${result.name}`, done, total: result.size });
  }
  if (done !== result.size) throw broken();
  return { ...result, file: new Blob(parts) };
}
