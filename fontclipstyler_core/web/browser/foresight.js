/** Shows Python's first look at the prompt, under its box, while it is being typed. */

/** @import { Connection } from "./connection.js" */

const PAUSE_MS = 200;

/**
 * @param {HTMLInputElement} field
 * @param {HTMLImageElement} image
 * @param {Connection} connection
 */
export function foresee(field, image, connection) {
  let [timer, isTyping, isAsking] = [0, false, false];

  /** One request at a time, so that quick typing skips to its latest words. */
  async function ask() {
    if (isAsking || !isTyping) return;
    const prompt = field.value;
    isAsking = true;
    const answer = await connection.request("foresee", { body: JSON.stringify(prompt) });
    isAsking = false;
    if (answer?.blob.size) {
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(answer.blob);
    }
    image.hidden = !(isTyping && answer?.blob.size);
    if (field.value !== prompt) ask();
  }

  function stop() {
    isTyping = false;
    image.hidden = true;
  }

  field.addEventListener("input", () => {
    isTyping = true;
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MS);
  });
  field.addEventListener("blur", stop);
  field.form?.addEventListener("submit", stop);
}
