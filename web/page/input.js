// Sees to it that keys reach the canvas, and that the browser does not act on the app's own.

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("window"));

/** The hidden field that bevy_egui gives the focus on a touch screen, to call up the keyboard. */
const TOUCH_FIELD = "egui_text_agent";
/** It listens to that field only on these, and so not on a Chromebook or a recent iPad. */
const READS_TOUCH_FIELD = /Android|iPhone|iPad|iPod|webOS|BlackBerry|Windows Phone/;

function refocus() {
  if (document.activeElement === document.body) canvas.focus();
}

/** @param {KeyboardEvent} event */
function passOn(event) {
  if (event.target instanceof HTMLElement && event.target.id === TOUCH_FIELD) {
    event.preventDefault();
    canvas.dispatchEvent(new KeyboardEvent(event.type, event));
  }
}

addEventListener("focus", refocus);
addEventListener("focusout", () => setTimeout(refocus));
if (!READS_TOUCH_FIELD.test(navigator.userAgent)) {
  addEventListener("keydown", passOn);
  addEventListener("keyup", passOn);
}

canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
// The browser keeps its other keys, such as those that reload, zoom and paste.
canvas.addEventListener("keydown", (event) => {
  const ours = event.ctrlKey || event.metaKey ? /^[osyz]$/i : /^(Tab|F1|Backspace|[ '/])$/;
  if (ours.test(event.key)) event.preventDefault();
});
