/** Sends actions one at a time, tries again until they arrive, and watches a run. */

import { randomToken } from "./types.js";

/** @import { Control, View } from "./types.js" */
/** @typedef {{path: string, body: BodyInit, id: string, gesture?: string, busy?: string}} Pending */
/**
 * @typedef {object} Listener
 * @property {(view: View) => void} show
 * @property {(controls: Record<string, Control>) => void} update
 * @property {(words: string) => void} tell
 * @property {() => void} unreadable
 * @property {(state: "idle" | "working" | "offline", words?: string) => void} wait
 */

const RETRY_MS = 700;
const UNREACHABLE = [502, 503, 504]; // from a proxy, while the server is away

/**
 * A value that the browser keeps, where it is allowed to.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} name
 * @param {string} [value] The new one, if it is to change.
 */
export function kept(store, name, value) {
  try {
    if (value !== undefined) window[store].setItem(`fontclipstyler-${name}`, value);
    return window[store].getItem(`fontclipstyler-${name}`);
  } catch {
    return value ?? null;
  }
}

/** @param {File} file A folder, or a file that has since been moved, fails to upload as if the connection were lost. */
function isReadable(file) {
  return file
    .stream()
    .getReader()
    .read()
    .then(
      () => true,
      () => false,
    );
}

export class Connection {
  /** @type {Pending[]} The first is on its way. */
  #queue = [];
  #draining = false;
  #watching = false;
  #askedAgain = false; // while a view was on its way, which may be too old for whoever asked
  #otherTabs = new BroadcastChannel("fontclipstyler");
  /** @type {View | undefined} */
  view;
  /** @type {Listener | undefined} */
  listener;

  /** @param {URL} base */
  constructor(base) {
    this.visitor = kept("localStorage", "visitor", kept("localStorage", "visitor") ?? randomToken()) ?? "";
    this.base = base;
    this.#otherTabs.onmessage = () => this.refresh();
  }

  get idle() {
    return this.#queue.length === 0;
  }

  /** @param {string} path */
  address(path) {
    return new URL(`${this.visitor}/${path}`, this.base);
  }

  /**
   * Fetch with what the page says of itself, however long the connection is away.
   * @param {string} path
   * @param {Partial<Pending>} [pending]
   */
  async request(path, { body, id, gesture } = {}) {
    const picked = this.view?.picked ?? JSON.parse(kept("sessionStorage", "picked") ?? "[]");
    const address = this.address(path);
    const page = { language: navigator.language, picked, photo: this.view?.photo, id, gesture };
    address.searchParams.set("page", JSON.stringify(page));
    for (let tries = 0; ; tries++) {
      try {
        const response = await fetch(address, body === undefined ? {} : { method: "POST", body });
        if (UNREACHABLE.includes(response.status)) throw new Error(response.statusText);
        const blob = await response.blob();
        if (tries) this.listener?.wait(this.idle ? "idle" : "working");
        if (response.ok) return { blob, headers: response.headers };
        this.listener?.tell(JSON.parse(await blob.text().catch(() => "{}")).notice ?? response.statusText);
        return null;
      } catch (error) {
        if (error instanceof SyntaxError) return null;
        if (body instanceof File && !(await isReadable(body))) {
          this.listener?.unreadable();
          return null;
        }
        this.listener?.wait("offline");
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /**
   * Report an action. One that has not left yet gives way to a later one of the same gesture.
   * @param {string} action
   * @param {object} [values]
   * @param {{gesture?: string, busy?: string}} [options]
   */
  send(action, values = {}, options = {}) {
    this.#enqueue({ path: `do/${action}`, body: JSON.stringify(values), id: randomToken(), ...options });
  }

  /**
   * @param {string} kind
   * @param {File} file
   * @param {string} [busy]
   */
  upload(kind, file, busy) {
    this.#enqueue({
      path: `upload/${kind}?name=${encodeURIComponent(file.name)}`,
      body: file,
      id: randomToken(),
      busy,
    });
  }

  /**
   * Ask for something that changes no document, ahead of any actions that are waiting.
   * @param {"stop" | "estimate"} action
   * @param {object} [values]
   */
  async ask(action, values = {}) {
    const answer = await this.#json(`do/${action}`, { body: JSON.stringify(values) });
    if (answer && action === "estimate") this.listener?.update(answer.controls);
  }

  /** Resolves once every action so far has been answered. */
  async settled() {
    while (!this.idle) await new Promise((resolve) => setTimeout(resolve, 30));
  }

  /** Fetch the view, and go on doing so for as long as a run lasts. */
  async refresh() {
    this.#askedAgain = true;
    if (this.#watching) return;
    this.#watching = true;
    let after = "";
    do {
      const before = this.view;
      this.#askedAgain = false;
      const view = await this.#json(`view${after}`);
      if (!view) break;
      // An answer that an action has overtaken is out of date, if only in what is picked.
      const overtaken = this.view !== before || !this.idle;
      if (overtaken) await this.settled();
      else this.#accept(view);
      after = overtaken || this.#askedAgain ? "" : `?after=${view.revision}`;
    } while (this.view?.running || !after);
    this.#watching = false;
  }

  /**
   * @param {string} path
   * @param {Partial<Pending>} [pending]
   */
  async #json(path, pending) {
    const answer = await this.request(path, pending);
    return answer && JSON.parse(await answer.blob.text());
  }

  /** @param {Pending} pending */
  #enqueue(pending) {
    const superseded = pending.gesture && this.#queue.length > 1 && this.#queue.at(-1)?.gesture === pending.gesture;
    if (superseded) this.#queue.pop();
    this.#queue.push(pending);
    if (!this.#draining) this.#drain();
  }

  async #drain() {
    this.#draining = true;
    while (!this.idle) {
      const [pending] = this.#queue;
      this.listener?.wait("working", pending.busy);
      const view = await this.#json(pending.path, pending);
      this.#queue.shift();
      if (this.idle) this.listener?.wait("idle");
      // After a refusal with no view, the last one puts the controls back.
      if (view ?? this.view) this.#accept(view ?? { ...this.view, notice: "", focus: "" });
      this.#otherTabs.postMessage("changed");
      if (view?.running) this.refresh();
    }
    this.#draining = false;
  }

  /** @param {View} view */
  #accept(view) {
    this.view = view;
    kept("sessionStorage", "picked", JSON.stringify(view.picked));
    this.listener?.show(view);
  }
}
