// What the page has to tell the app, which takes it in on its next frame.

/** @typedef {"file" | "entry" | "rank" | "link" | "text" | "news" | "storageFailed"} Kind */
/** @typedef {{kind: Kind, text: string, size: number, bytes?: Uint8Array}} Message */

/** @type {Message[]} */
const waiting = [];
let wakeApp = () => {};

/**
 * @param {Kind} kind
 * @param {string} text
 * @param {{size: number, bytes?: Uint8Array}} file
 */
export function tell(kind, text, file = { size: 0 }) {
  waiting.push({ kind, text, ...file });
  wakeApp();
}

/** @returns {Message | undefined} */
export function nextMessage() {
  return waiting.shift();
}

/** @param {() => void} wake */
export function onMessage(wake) {
  wakeApp = wake;
}
