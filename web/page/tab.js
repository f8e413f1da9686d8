// The browser's tab: its address, clipboard and lifetime.

import { giveUp, uncover } from "./cover.js";
import { canvas } from "./input.js";
import { tell } from "./messages.js";

/** @typedef {{scene: string, generations: number, solved: boolean, digest: string}} Status */

let status = "null";

Object.assign(window, { finchlab: { status: () => /** @type {Status?} */ (JSON.parse(status)) } });

addEventListener("hashchange", () => tell("link", location.hash));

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

/**
 * Work waits while the tab is hidden. With no frames, nothing would take in and save its results.
 * @param {() => void} goOn
 */
export function onNextTurn(goOn) {
  if (document.hidden) document.addEventListener("visibilitychange", goOn, { once: true });
  else setTimeout(goOn);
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

export function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

// A page that is served without HTTPS has no clipboard, and bevy_egui takes one for granted.
if (!navigator.clipboard) Object.assign(navigator, { clipboard: { writeText: () => Promise.reject() } });

/** @param {string} link */
export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
    tell("news", "Copied a link to this run.");
  } catch {
    history.replaceState(null, "", link);
    tell("news", "The link to this run is now in the address bar. Copy it from there.");
  }
}
