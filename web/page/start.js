// Checks the browser, downloads the app and starts it.

import { giveUp, progress } from "./cover.js";
import startApp from "./finchlab.js";
import { loadKeptFiles } from "./storage.js";

const TOO_OLD =
  "This browser is too old for Finch Lab. Update it, or use Chrome or Edge 96, Firefox 114, " +
  "Safari 16.4, or a later one.";
const NO_GRAPHICS =
  "Finch Lab draws with WebGL 2, which this browser lacks or has switched off. Turn on " +
  "hardware acceleration in its settings, or try another browser.";
const NOT_DOWNLOADED = "Finch Lab could not be downloaded. Check the connection, and reload.";

/**
 * The app is stored compressed, because many file hosts would send it as it is.
 * @returns {Promise<ArrayBuffer>}
 */
async function download() {
  const response = await fetch(new URL("finchlab.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(response.statusText);
  const counter = new TransformStream({
    transform(chunk, next) {
      progress.value += chunk.byteLength;
      next.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}

/** @returns {Promise<void>} */
async function start() {
  if (!window.WebAssembly || !window.DecompressionStream) return giveUp(TOO_OLD);
  if (!document.createElement("canvas").getContext("webgl2")) return giveUp(NO_GRAPHICS);
  const [app] = await Promise.all([download().catch(() => null), loadKeptFiles()]);
  if (!app) return giveUp(NOT_DOWNLOADED);
  // Chromium's preview of a tablet gets this wrong, and it is needed only at fractional scales.
  if (Number.isInteger(devicePixelRatio)) {
    Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }
  await startApp({ module_or_path: app });
}

start().catch((error) => {
  giveUp(error instanceof WebAssembly.CompileError ? TOO_OLD : `Finch Lab cannot start: ${error}`);
});
