// Sees to it that keys and text reach the app, and that the browser does not act on the app's own keys.

import { tell } from "./messages.js";

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("window"));

/**
 * A touch keyboard and input methods, as for Chinese, work only in a real field. This one has the focus while the
 * app has a cursor. bevy_egui looks for its id on every touch.
 */
const field = Object.assign(document.createElement("input"), { id: "egui_text_agent", hidden: true, ariaLabel: "Text" });
document.body.append(field);

/**
 * @param {boolean} isTyping Whether the app has a cursor in some text.
 * @param {number} x Where that is.
 * @param {number} y
 */
export function followCursor(isTyping, x, y) {
  if (!isTyping && document.activeElement === field) canvas.focus();
  Object.assign(field.style, { left: `${x}px`, top: `${y}px` });
  field.hidden = !isTyping;
  field.focus({ preventScroll: true });
}

function refocus() {
  if (document.activeElement === document.body) canvas.focus();
}

/** @param {KeyboardEvent} event */
function passOn(event) {
  if (event.isComposing || event.keyCode === 229 || event.key === "Dead") return;
  const isFree = canvas.dispatchEvent(new KeyboardEvent(event.type, event));
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (!isFree || !(isShortcut || /^F\d/.test(event.key))) event.preventDefault();
}

/** @param {Partial<InputEvent>} event */
function takeText({ isComposing = false, inputType }) {
  field.classList.toggle("composing", isComposing);
  if (isComposing) return;
  // bevy_egui hears a paste itself.
  if (field.value && inputType !== "insertFromPaste") tell("text", field.value);
  field.value = "";
}

addEventListener("focus", refocus);
addEventListener("focusout", () => setTimeout(refocus));
field.addEventListener("keydown", passOn);
field.addEventListener("keyup", passOn);
field.addEventListener("input", takeText);
field.addEventListener("compositionend", takeText);
// To the app, the field is part of its window. Unless it is hidden, it takes the focus back after a click.
addEventListener("blur", (event) => event.relatedTarget === field && event.stopPropagation(), true);
// A tap gives the canvas the focus only after the finger is up.
for (const name of ["pointerup", "click"]) addEventListener(name, () => field.focus({ preventScroll: true }));

canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
// The browser keeps its other keys, such as those that reload, zoom and paste.
canvas.addEventListener("keydown", (event) => {
  const ours = event.ctrlKey || event.metaKey ? /^[osyz]$/i : /^(Tab|F1|Backspace|[ '/])$/;
  if (ours.test(event.key)) event.preventDefault();
});
