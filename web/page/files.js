// The user's own files: the picker, drops and downloads.

import { tell } from "./messages.js";

/** @typedef {{path: string, file: File}} Found */

const picker = Object.assign(document.createElement("input"), { type: "file" });
const most = { bytes: 0, entryBytes: 0, entries: 0 };

/**
 * What is past these limits is not read, and the app refuses it.
 * @param {number} bytes
 * @param {number} entryBytes For a file in a league.
 * @param {number} entries
 */
export function acceptFiles(bytes, entryBytes, entries) {
  Object.assign(most, { bytes, entryBytes, entries });
  picker.onchange = () => {
    const found = [...(picker.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    deliver(found, picker.multiple);
    // Emptied, it notices the same file again.
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const items = [...(event.dataTransfer?.items ?? [])].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    const found = items.map(({ entry, file }) => (entry?.isDirectory ? filesIn(entry) : file ? [{ path: file.name, file }] : []));
    const all = (await Promise.all(found)).flat();
    deliver(all, all.length > 1 || items.some(({ entry }) => entry?.isDirectory));
  });
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((done) => /** @type {FileSystemFileEntry} */ (entry).file(done, () => done(null)));
    return file ? [{ path: entry.fullPath.slice(1), file }] : [];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Found[]} */
  const found = [];
  while (found.length <= most.entries) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((done) => reader.readEntries(done, () => done([])));
    if (some.length === 0) break;
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
  return found;
}

/**
 * @param {Found[]} found
 * @param {boolean} isLeague
 */
async function deliver(found, isLeague) {
  const shown = found.filter(({ path }) => !path.includes("/.")).sort((a, b) => (a.path < b.path ? -1 : 1));
  for (const { path, file } of shown.length <= most.entries ? shown : []) {
    const fits = file.size <= (isLeague ? most.entryBytes : most.bytes);
    const read = fits ? await file.arrayBuffer().catch(() => null) : null;
    tell(isLeague ? "entry" : "file", path, { size: file.size, bytes: read ? new Uint8Array(read) : undefined });
  }
  if (isLeague) tell("rank", "", { size: shown.length });
}

export function pickFile() {
  Object.assign(picker, { multiple: false, webkitdirectory: false }).click();
}

/** @param {boolean} isFolder */
export function pickEntries(isFolder) {
  Object.assign(picker, { multiple: true, webkitdirectory: isFolder }).click();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function download(name, bytes) {
  const blob = name.endsWith(".png") ? await rasterise(bytes) : new Blob([bytes], { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * The app hands over every figure as SVG.
 * @param {Uint8Array<ArrayBuffer>} svg
 * @returns {Promise<Blob>}
 */
async function rasterise(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}
