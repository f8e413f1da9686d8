// The browser's tab: its address, keys, clipboard and lifetime.

import { giveUp, uncover } from "./cover.js";
import { tell } from "./messages.js";

/** @typedef {{scene: string, generations: number, solved: boolean, digest: string}} Status */

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("window"));
let status = "null";

Object.assign(window, { finchlab: { status: () => /** @type {Status?} */ (JSON.parse(status)) } });

addEventListener("hashchange", () => tell("link", location.hash));
addEventListener("focus", () => document.activeElement === document.body && canvas.focus());
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
// The browser keeps its other keys, such as those that reload, zoom and paste.
canvas.addEventListener("keydown", (event) => {
  const ours = event.ctrlKey || event.metaKey ? /^[osyzOSYZ]$/ : /^(Tab|F1|Backspace|[ '/])$/;
  if (ours.test(event.key)) event.preventDefault();
});

/** @param {() => void} save Called whenever the tab may be about to go. */
export function beforeLeaving(save) {
  addEventListener("beforeunload", save);
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", () => document.hidden && save());
  canvas.addEventListener("webglcontextlost", () => {
    save();
    giveUp("The browser has taken away the graphics. Reload the page to continue your runs.");
  });
}

export function showWindow() {
  uncover();
  canvas.focus();
}

/** @param {string} json */
export function setStatus(json) {
  status = json;
}

/** @param {string} text The app's latest message. */
export function announce(text) {
  /** @type {HTMLElement} */ (document.getElementById("notice")).textContent = text;
}

/** @returns {string} */
export function address() {
  return location.href;
}

/** @param {string} link */
export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
    tell("news", "Copied a link to this run.");
  } catch {
    // A page that is served without HTTPS has no clipboard.
    history.replaceState(null, "", link);
    tell("news", "The link to this run is now in the address bar. Copy it from there.");
  }
}
