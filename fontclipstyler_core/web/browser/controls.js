/** Copies a view onto the named controls, and reports what is done with them. */

import { kept } from "./connection.js";
import { findAll, randomToken } from "./types.js";

/** @import { Connection } from "./connection.js" */
/** @import { Control } from "./types.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

const TYPING_MS = 450;
const CHOSEN_PRESET = "#presets [aria-pressed=true]";

export class Controls {
  /** @type {WeakMap<Element, string>} */
  #html = new WeakMap();
  #gesture = randomToken();
  /** @type {{field: Field, timer: number} | undefined} Typing that has not been reported yet. */
  #typing;

  /**
   * @param {HTMLElement} root
   * @param {Connection} connection
   * @param {{pick: (number: number, adding: boolean) => void, running: () => void}} hooks
   */
  constructor(root, connection, hooks) {
    this.root = root;
    this.connection = connection;
    this.hooks = hooks;
    this.#showImages(root);
    for (const field of root.querySelectorAll("input")) showNumber(field);
    for (const form of root.querySelectorAll("form")) this.#recall(form);
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("input", ({ target }) => isField(target) && this.#input(target));
    root.addEventListener("change", ({ target }) => isField(target) && this.#change(target));
    root.addEventListener("submit", (event) => this.#submit(event));
    // Words that are still waiting to be sent belong before whatever is done next.
    root.addEventListener("pointerdown", () => this.flush(), true);
    root.addEventListener("focusout", () => this.flush());
    root.addEventListener("keydown", (event) => {
      const finishes = event.key === "Enter" && !event.shiftKey && !event.isComposing;
      if (finishes && event.target instanceof HTMLTextAreaElement && event.target.dataset.do) {
        event.preventDefault();
        this.#change(event.target);
      }
    });
  }

  /** @param {Record<string, Control>} controls */
  update(controls) {
    const chosenBefore = this.root.querySelector(CHOSEN_PRESET);
    for (const element of findAll(this.root, "[data-name]")) {
      const { value, text, html, hidden, disabled, pressed } = controls[element.dataset.name ?? ""] ?? {};
      if (hidden !== undefined) element.hidden = hidden;
      if (disabled !== undefined) element.toggleAttribute("disabled", disabled);
      if (pressed !== undefined) element.ariaPressed = String(pressed);
      if (text !== undefined) element.textContent = text;
      if (html !== undefined && html !== this.#html.get(element)) this.#replace(element, html);
      if (value !== undefined && isField(element) && !this.#isAhead(element, String(value))) {
        element.value = String(value);
        showNumber(element);
      }
    }
    const chosen = this.root.querySelector(CHOSEN_PRESET);
    if (chosen instanceof HTMLElement && chosen !== chosenBefore) centre(chosen);
  }

  /** Report any typing now. */
  flush(finished = true) {
    const typing = this.#typing;
    if (!typing) return;
    clearTimeout(typing.timer);
    // An emptied box erases its text only once it is left.
    if (finished || typing.field.value.trim()) this.#typing = undefined;
    if (!this.#typing) this.#report(typing.field);
  }

  /**
   * Whether the field holds something newer than the view does. Python trims words, which must not move the caret.
   * @param {Field} field
   * @param {string} value
   */
  #isAhead(field, value) {
    if (field !== document.activeElement) return false;
    const squeezed = (/** @type {string} */ text) => text.normalize().replace(/\s+/g, "");
    const isDraft = field.dataset.draft !== undefined;
    return (
      isDraft || this.#typing?.field === field || !this.connection.idle || squeezed(field.value) === squeezed(value)
    );
  }

  /**
   * @param {HTMLElement} element
   * @param {string} html From the server's templates, which escape users' text.
   */
  #replace(element, html) {
    const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("value");
    const { scrollLeft, scrollTop } = element;
    element.innerHTML = html;
    element.scrollTo(scrollLeft, scrollTop);
    this.#html.set(element, html);
    this.#showImages(element);
    for (const button of element.querySelectorAll("button")) if (button.value === focused) button.focus();
  }

  /** @param {HTMLElement} element */
  #showImages(element) {
    for (const image of element.querySelectorAll("img")) {
      if (image.hidden) continue;
      const { src, image: own } = image.dataset;
      image.src = String(src ? new URL(src, this.connection.base) : this.connection.address(`image/${own}`));
    }
  }

  /** @param {MouseEvent} event */
  #click({ target, shiftKey }) {
    const button = target instanceof Element && target.closest("button");
    if (!button) return;
    const { do: action, which: name, busy } = button.dataset;
    button.closest(".menu")?.matches(":popover-open") &&
      /** @type {HTMLElement} */ (button.closest(".menu")).hidePopover();
    if (action === "stop") this.connection.ask("stop");
    else if (action === "pick") this.hooks.pick(Number(button.value), shiftKey);
    else if (action)
      this.connection.send(action, button.hasAttribute("value") ? { name, value: button.value } : {}, { busy });
  }

  /** @param {Field} field */
  #input(field) {
    showNumber(field);
    if (field.form) kept("sessionStorage", field.form.id, JSON.stringify(valuesOf(field.form)));
    if (field.dataset.do === "words") {
      clearTimeout(this.#typing?.timer);
      this.#typing = { field, timer: setTimeout(() => this.flush(false), TYPING_MS) };
    } else if (field.type === "range" || field.type === "color") {
      this.#report(field);
    } else if (field.dataset.do) {
      field.dataset.draft = "";
    }
  }

  /** @param {Field} field */
  #change(field) {
    if (field.dataset.draft !== undefined) this.#report(field);
    delete field.dataset.draft;
    this.flush();
    this.#gesture = randomToken();
    if (field.form && ["method", "quality"].includes(field.name)) this.connection.ask("estimate", valuesOf(field.form));
  }

  /** @param {Field} field */
  #report({ dataset, value }) {
    if (dataset.do)
      this.connection.send(dataset.do, { name: dataset.which, value }, { gesture: this.#gesture + dataset.name });
  }

  /** @param {SubmitEvent} event */
  #submit(event) {
    event.preventDefault();
    if (!(event.target instanceof HTMLFormElement)) return;
    this.connection.send(event.target.dataset.do ?? "", valuesOf(event.target));
    this.hooks.running();
  }

  /** @param {HTMLFormElement} form */
  #recall(form) {
    for (const [name, value] of Object.entries(JSON.parse(kept("sessionStorage", form.id) ?? "{}"))) {
      const field = form.elements.namedItem(name);
      if (isField(field)) field.value = value;
    }
  }
}

/**
 * @param {unknown} element
 * @returns {element is Field}
 */
export function isField(element) {
  return [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement].some((kind) => element instanceof kind);
}

/** @param {HTMLFormElement} form An empty number is left to its default. */
function valuesOf(form) {
  const fields = [...form.elements]
    .filter(isField)
    .filter(({ name, type, value }) => name && (value || type !== "number"));
  return Object.fromEntries(fields.map(({ name, value }) => [name, value]));
}

/** @param {HTMLElement} item If it is out of sight in its list, the list alone is scrolled. */
function centre(item) {
  const list = item.parentElement;
  if (!list) return;
  const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom && inner.left >= outer.left && inner.right <= outer.right)
    return;
  list.scrollBy(
    (inner.left + inner.right - outer.left - outer.right) / 2,
    (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
  );
}

/** @param {Field} field */
function showNumber(field) {
  if (field instanceof HTMLInputElement && field.type === "range") {
    const [low, high] = [Number(field.min), Number(field.max)];
    // The track is filled from zero, which for a turn or a bend is its middle.
    const ends = [Math.max(low, 0), field.valueAsNumber].map((value) => (100 * (value - low)) / (high - low));
    field.style.setProperty("--from", `${Math.min(...ends)}%`);
    field.style.setProperty("--to", `${Math.max(...ends)}%`);
  }
  if (field.nextElementSibling instanceof HTMLOutputElement) field.nextElementSibling.value = field.value;
}
