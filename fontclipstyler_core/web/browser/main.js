/** Puts the studio together. */

import { Connection } from "./connection.js";
import { Controls, isField } from "./controls.js";
import { foresee } from "./foresight.js";
import { Gestures } from "./gestures.js";
import { Stage } from "./stage.js";
import { find, findAll } from "./types.js";

/** @import { View } from "./types.js" */

const NOTICE_MS = 9000;
const PATIENCE_MS = 400; // work that is quicker than this is not announced
const MASK_TOOLS = ["brush", "eraser", "find"];

/**
 * @param {HTMLElement} host Gradio's element for the component.
 * @param {URL} base
 * @param {(visitor: string) => void} askForGpu
 */
export async function start(host, base, askForGpu) {
  const connection = new Connection(base);
  const sheet = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: new URL("browser/studio.css", base),
  });
  const styled = new Promise((resolve) => sheet.addEventListener("load", resolve));
  document.head.append(sheet);
  const [page] = await Promise.all([connection.request("page"), styled]);
  const root = Object.assign(document.createElement("div"), { id: "studio", lang: navigator.language, hidden: true });
  root.innerHTML = (await page?.blob.text()) ?? "";
  host.append(root);
  connection.listener = new Studio(root, connection, askForGpu);
  await connection.refresh();
}

class Studio {
  #noticeTimer = 0;
  #busyTimer = 0;
  /** @type {Element | null} In the panel. */
  #lastUsed = null;

  /**
   * @param {HTMLElement} root
   * @param {Connection} connection
   * @param {(visitor: string) => void} askForGpu
   */
  constructor(root, connection, askForGpu) {
    this.root = root;
    this.connection = connection;
    this.maskTools = find(root, "#mask-tools", HTMLDetailsElement);
    this.stage = new Stage(find(root, "canvas", HTMLCanvasElement), connection, find(root, "#zoom", HTMLElement));
    this.gestures = new Gestures(this.stage, connection, {
      brushSize: () => find(root, "#brush-size", HTMLInputElement).valueAsNumber,
      choose: (tool) => this.choose(tool),
    });
    this.controls = new Controls(root, connection, {
      pick: (value, adding) => this.#pick(value, adding),
      running: () => askForGpu(connection.visitor),
    });
    foresee(find(root, "#prompt", HTMLInputElement), find(root, "#foreseen", HTMLImageElement), connection);
    this.choose("pick");
    this.#connectButtons();
    this.#connectFiles();
    document.addEventListener("keydown", (event) => this.#key(event));
    document.addEventListener("keyup", ({ key }) => key.toLowerCase() === "o" && this.#showOriginal(false));
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.controls.flush() : connection.refresh(),
    );
  }

  /** @param {View} view */
  show(view) {
    this.root.hidden = false;
    this.update(view.controls);
    this.stage.show(view);
    if (view.notice) this.tell(view.notice);
    if (view.focus && this.connection.idle) {
      const field = find(this.root, `[data-name=${view.focus}]`, HTMLTextAreaElement);
      field.focus();
      field.select();
    }
  }

  /** @param {View["controls"]} controls */
  update(controls) {
    this.controls.update(controls);
  }

  /** @param {string} words */
  tell(words) {
    const notice = find(this.root, ".notice", HTMLElement);
    Object.assign(notice, { textContent: words, hidden: !words });
    clearTimeout(this.#noticeTimer);
    if (words) this.#noticeTimer = setTimeout(() => this.tell(""), NOTICE_MS);
  }

  unreadable() {
    this.tell(find(this.root, ".notice", HTMLElement).dataset.unreadable ?? "");
  }

  /**
   * @param {"idle" | "working" | "offline"} state
   * @param {string} [words]
   */
  wait(state, words) {
    const busy = find(this.root, ".busy", HTMLElement);
    this.root.dataset.state = state;
    clearTimeout(this.#busyTimer);
    busy.textContent = words ?? busy.dataset[state] ?? "";
    if (state === "working") this.tell("");
    if (state === "working" && !words)
      this.#busyTimer = setTimeout(() => busy.toggleAttribute("hidden", false), PATIENCE_MS);
    else busy.hidden = state === "idle";
  }

  /** @param {string} tool */
  choose(tool) {
    const joinsAtOnce = tool === "join" && (this.connection.view?.picked.length ?? 0) > 1;
    if (joinsAtOnce) return this.connection.send("join_with");
    this.gestures.tool = tool;
    this.stage.cursor = undefined;
    for (const button of findAll(this.root, "[data-tool]")) button.ariaPressed = String(button.dataset.tool === tool);
    for (const advice of findAll(this.root, "[data-for]"))
      advice.hidden = !advice.dataset.for?.split(" ").includes(tool);
    this.stage.showsHandles = tool === "pick";
    this.#showMask();
  }

  #showMask() {
    const isFoldInUse = this.maskTools.open && this.maskTools.contains(this.#lastUsed);
    this.stage.showsMask = MASK_TOOLS.includes(this.gestures.tool) || isFoldInUse;
    this.stage.moved();
  }

  /**
   * The mask would cover whatever is done next in the panel, so it gives way.
   * @param {Event} event
   */
  #usePanel({ target, type }) {
    if (!(target instanceof Element)) return;
    this.#lastUsed = target;
    const leavesTool = type === "click" && target.closest("section") && MASK_TOOLS.includes(this.gestures.tool);
    if (leavesTool) this.choose("pick");
    else this.#showMask();
  }

  /**
   * @param {number} value
   * @param {boolean} adding
   */
  #pick(value, adding) {
    if (this.gestures.tool !== "join") return this.connection.send("pick", { value, adding });
    this.connection.send("join_with", { value });
    this.choose("pick");
  }

  /** @param {boolean} held */
  #showOriginal(held) {
    if (this.stage.showsOriginal !== held) Object.assign(this.stage, { showsOriginal: held }).moved();
  }

  #connectButtons() {
    const { root, stage } = this;
    root.addEventListener("click", ({ target, detail }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      const { tool, save, choose, zoom } = button?.dataset ?? {};
      if (tool) this.choose(tool);
      if (tool && !detail && tool !== "join") stage.canvas.focus(); // chosen with the keyboard
      if (save) this.#save(save);
      if (choose) find(root, `[data-upload=${choose}]`, HTMLInputElement).click();
      if (zoom) stage.zoomBy(Number(zoom));
      if (button?.id === "zoom") stage.fitted ? stage.zoomBy(1 / (stage.zoom * devicePixelRatio)) : stage.fit();
    });
    const original = find(root, "#original", HTMLElement);
    original.addEventListener("pointerdown", () => this.#showOriginal(true));
    original.addEventListener("keydown", ({ key }) => this.#showOriginal(key === " " || key === "Enter"));
    original.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const end of ["pointerup", "pointerleave", "keyup", "blur"])
      original.addEventListener(end, () => this.#showOriginal(false));
    this.maskTools.addEventListener("toggle", () => this.#showMask());
    for (const use of ["pointerdown", "focusin", "click"])
      find(root, "aside", HTMLElement).addEventListener(use, (event) => this.#usePanel(event));
    const search = find(root, "#fonts input", HTMLInputElement);
    search.addEventListener("input", () => {
      for (const font of findAll(root, "#fonts .list button"))
        font.hidden = !font.textContent?.toLowerCase().includes(search.value.toLowerCase());
    });
  }

  #connectFiles() {
    /**
     * @param {HTMLInputElement} input
     * @param {FileList | null | undefined} files
     */
    const upload = ({ dataset }, files) =>
      files?.[0] && this.connection.upload(dataset.upload ?? "", files[0], dataset.busy);
    const photo = find(this.root, "[data-upload=photo]", HTMLInputElement);
    this.root.addEventListener("change", ({ target }) => {
      if (!(target instanceof HTMLInputElement && target.dataset.upload)) return;
      upload(target, target.files);
      target.value = "";
    });
    document.addEventListener("paste", (event) => upload(photo, event.clipboardData?.files));
    this.root.addEventListener("dragover", (event) => event.preventDefault());
    this.root.addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      upload(photo, event.dataTransfer?.files);
    });
  }

  /**
   * Download what is on the screen: during a run its frame, and otherwise the result of all that has been done.
   * @param {string} kind
   */
  async #save(kind) {
    const frame = this.connection.view?.streaming && this.connection.idle && this.stage.shown;
    await this.connection.settled();
    this.wait("working");
    const answer = await this.connection.request(`download/${kind}/${frame || this.connection.view?.picture}`);
    this.wait("idle");
    if (!answer) return;
    const href = URL.createObjectURL(answer.blob);
    const download = decodeURIComponent(answer.headers.get("X-File-Name") ?? "");
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isTyping = isField(target) && !["range", "color"].includes(target.type);
    if (event.isComposing || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      // The words are the document's own, so its undo is theirs. Any other box keeps the browser's.
      const isOwnBox = isTyping && target.dataset.do !== "words" && target.type !== "select-one";
      if (key === "s") this.#save("project");
      else if (["z", "y"].includes(key) && !isOwnBox) {
        this.controls.flush();
        this.connection.send(key === "y" || event.shiftKey ? "redo" : "undo");
      } else return;
      event.preventDefault();
    } else if (key === "Escape" && !this.root.querySelector(":popover-open")) {
      this.gestures.cancel();
      if (isTyping) this.stage.canvas.focus();
      else if (this.gestures.tool === "pick") this.connection.send("pick", { value: 0 });
      this.choose("pick");
    } else if (!isTyping) {
      this.#shortcut(key);
    }
  }

  /** @param {string} key */
  #shortcut(key) {
    const tool = findAll(this.root, "[data-tool]").find(({ dataset }) => dataset.key === key);
    if (tool) tool.click();
    else if (key === "o") this.#showOriginal(true);
    else if (key === "0") this.stage.fit();
    else if (["+", "=", "-"].includes(key)) this.stage.zoomBy(key === "-" ? 0.7 : 1.43);
    else if (["Delete", "Backspace"].includes(key) && this.connection.view?.picked.length)
      this.connection.send("erase");
  }
}
