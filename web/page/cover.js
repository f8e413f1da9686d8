// What covers the app while it loads, or when it cannot run.

const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
export const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));

message.textContent = "";
message.className = "now";

export function uncover() {
  cover.hidden = !message.textContent;
}

/**
 * Says why the app cannot go on. Only the first cause counts, since others follow from it.
 * @param {string} cause
 */
export function giveUp(cause) {
  message.textContent ||= cause;
  progress.hidden = true;
  cover.hidden = false;
}
