/**
 * What the server sends. `view.py` makes it.
 *
 * @typedef {[number, number]} Point In the photo's pixels, unless said otherwise.
 *
 * @typedef {object} Control
 * @property {string | number} [value]
 * @property {string} [text]
 * @property {string} [html]
 * @property {boolean} [hidden]
 * @property {boolean} [disabled]
 * @property {boolean} [pressed]
 *
 * @typedef {object} View
 * @property {number} revision
 * @property {boolean} running
 * @property {boolean} streaming Whether the picture is a run's frame.
 * @property {string} photo
 * @property {string} picture
 * @property {Point} size
 * @property {number[]} picked
 * @property {{number: number, points: Point[]}[]} outlines
 * @property {Record<string, Point>} handles
 * @property {string} notice
 * @property {string} focus
 * @property {Record<string, Control>} controls
 */

/**
 * An element that the skeleton is known to hold.
 * @template {Element} Kind
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(root, selector, kind) {
  const element = root.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function findAll(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

export function randomToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
