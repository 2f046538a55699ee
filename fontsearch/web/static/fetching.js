// Has the server fetch the fonts on screen, from the hosts that the user agreed to.

import { call } from "./api.js";
import { byId, counted } from "./dom.js";
import { stored } from "./stored.js";

const AT_ONCE = 3;

const answers = stored("hosts", {}, (value) => value?.constructor === Object);
const listed = (hosts) => new Intl.ListFormat("en").format(hosts);

/** Marks `node` as the place of a face, so that its font is fetched when it is on screen. */
export function mayFetch(node, font, { host, style }) {
  node.classList.toggle("unfetched", Boolean(host));
  node.wanted = { host, key: JSON.stringify([font.id, style]), asked: { font: font.id, style } };
  return node;
}

function onScreen(node) {
  const { top, bottom } = node.getBoundingClientRect();
  // A shortlist is exported whole.
  return Boolean(node.closest(".compared")) || (bottom > 0 && top < innerHeight);
}

export class Fetcher {
  #running = new Map();
  #arrived = new Set();
  #failed = new Map();
  #active = false;
  #cancelled = false;
  #finished = 0;

  /** `on` holds what to call: `arrived()` after each font, and `onDisk()` to do without. */
  constructor(on) {
    this.on = on;
    for (const event of ["scroll", "resize", "storage", "close"]) {
      addEventListener(event, () => this.#active && this.survey(), true);
    }
  }

  /** Fonts are fetched only while a picture will not do. */
  setActive(active) {
    this.#active = active;
    this.#arrived.clear();
  }

  survey() {
    const given = answers.get();
    const every = this.#active ? [...document.querySelectorAll("dialog[open] .unfetched")] : [];
    if (this.#active) every.push(...byId("results").querySelectorAll(".unfetched"));
    const hosts = [...new Set(every.map(({ wanted }) => wanted.host))];
    const allowed = every.filter(({ wanted }) => given[wanted.host] === true && !this.#cancelled);
    for (const [key, request] of this.#running) {
      if (!allowed.some(({ wanted }) => wanted.key === key)) request.abort();
    }
    const waiting = new Map(allowed.filter(onScreen).map(({ wanted }) => [wanted.key, wanted]));
    for (const [key, wanted] of waiting) {
      const met = this.#running.has(key) || this.#arrived.has(key) || this.#failed.has(key);
      if (!met && this.#running.size < AT_ONCE) this.#fetch(wanted);
      if (met || this.#running.has(key)) waiting.delete(key);
    }
    const failures = every.flatMap((node) => {
      const failure = this.#failed.get(node.wanted.key);
      node.classList.toggle("failed", Boolean(failure));
      return failure ?? [];
    });
    this.#report(given, hosts, waiting.size + this.#running.size, [...new Set(failures)]);
  }

  async #fetch({ key, asked }) {
    const request = new AbortController();
    this.#running.set(key, request);
    try {
      await call("/api/fetch", asked, { method: "POST", signal: request.signal });
      this.#arrived.add(key);
      await this.on.arrived();
    } catch (error) {
      if (!request.signal.aborted) this.#failed.set(key, error.message);
    }
    if (this.#arrived.has(key) || this.#failed.has(key)) this.#finished += 1;
    this.#running.delete(key);
    this.survey();
  }

  #report(given, hosts, left, failures) {
    const agreed = Object.keys(given).filter((host) => given[host] === true);
    const others = hosts.filter((host) => !agreed.includes(host));
    const answer = (about, value) => () => {
      answers.set({ ...given, ...Object.fromEntries(about.map((host) => [host, value])) });
      this.#cancelled = false;
    };
    const again = () => {
      this.#cancelled = false;
      this.#failed.clear();
    };
    const agree = [`Fetch from ${listed(others)}`, answer(others, true)];
    const stop = ["Stop fetching", answer(agreed, false)];
    if (!left) this.#finished = 0;
    const total = this.#finished + left;
    Object.assign(byId("progress"), { hidden: !left, max: total, value: this.#finished });

    if (left && !this.#cancelled && agreed.length) {
      const cancel = ["Cancel", () => (this.#cancelled = true)];
      this.#say(`Fetching fonts: ${this.#finished} of ${total}.`, cancel);
    } else if (others.length && !Object.values(given).includes(false)) {
      const offer = `To set your text in every font, those on screen can be fetched from ${listed(others)}. It will see your address and which fonts, but not your text.`;
      this.#say(offer, agree, ["No thanks", answer(others, false)]);
    } else if (this.#cancelled && hosts.length) {
      this.#say("Fetching is cancelled, so some fonts are pictures.", ["Resume", again], stop);
    } else if (failures.length) {
      const cause = `${counted(failures.length, "font")} could not be fetched. ${failures[0]}`;
      this.#say(cause, ["Try again", again], stop);
    } else if (others.length) {
      const last = agreed.length ? stop : ["Show only fonts on disk", this.on.onDisk];
      this.#say("Fonts that are not on disk are pictures.", agree, last);
    } else if (this.#active && agreed.length) {
      this.#say(`Fonts on screen are fetched from ${listed(agreed)}.`, null, stop);
    } else {
      this.#say("");
    }
  }

  /** The two buttons stay in place, so that they keep the focus. */
  #say(words, ...choices) {
    const bar = byId("fetching");
    bar.hidden = !words;
    if (byId("fetch-state").textContent !== words) byId("fetch-state").textContent = words;
    for (const [at, control] of bar.querySelectorAll("button").entries()) {
      const [label, act] = choices[at] ?? [];
      control.hidden = !label;
      if (label && control.textContent !== label) control.textContent = label;
      control.onclick = () => {
        act();
        this.survey();
      };
    }
  }
}
