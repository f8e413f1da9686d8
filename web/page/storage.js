// The data folder. The app reads a copy in memory, and every change is passed on to IndexedDB.

import { tell } from "./messages.js";

/** @typedef {{path: string, written: number, bytes: Uint8Array}} KeptFile */

const STORE = "files";
/** Some browsers never answer when storage is blocked. */
const MILLISECONDS_TO_OPEN = 10_000;

/** @type {Map<string, KeptFile>} */
const files = new Map();
/** @type {IDBDatabase | undefined} */
let database;
/** @type {IDBTransaction | undefined} */
let batch;
let hasFailed = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {unknown} error */
function report(error) {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  if (!hasFailed) tell("storageFailed", isFull ? "full" : "blocked");
  hasFailed = true;
}

/** @returns {Promise<IDBDatabase>} */
async function connect() {
  const opening = indexedDB.open("finchlab", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
  database = await resultOf(opening);
  database.onclose = () => connect().catch(report);
  return database;
}

/** @returns {Promise<void>} */
export async function loadKeptFiles() {
  try {
    /** @type {Promise<never>} */
    const silence = new Promise((_, reject) => setTimeout(reject, MILLISECONDS_TO_OPEN));
    const opened = await Promise.race([connect(), silence]);
    const kept = await resultOf(opened.transaction(STORE).objectStore(STORE).getAll());
    for (const file of kept) files.set(file.path, file);
  } catch (error) {
    report(error);
  }
}

/**
 * Changes that are made together succeed or fail together, so a run's earlier state is removed
 * only if the later one is kept.
 * @param {(store: IDBObjectStore) => unknown} change
 */
function persist(change) {
  try {
    if (!batch && database) {
      const begun = database.transaction(STORE, "readwrite");
      begun.onabort = () => report(begun.error);
      batch = begun;
      // A page that is closing would not live to see it commit by itself.
      queueMicrotask(() => {
        batch = undefined;
        begun.commit();
      });
    }
    if (batch) change(batch.objectStore(STORE));
  } catch (error) {
    report(error);
  }
}

/**
 * @param {string} path
 * @returns {Uint8Array | undefined}
 */
export function read(path) {
  return files.get(path)?.bytes;
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function write(path, bytes) {
  // Files that are written within a millisecond must keep their order.
  const newest = [...files.values()].reduce((time, file) => Math.max(time, file.written), 0);
  const file = { path, bytes, written: Math.max(Date.now(), newest + 1) };
  files.set(path, file);
  persist((store) => store.put(file));
}

/** @param {string} path */
export function remove(path) {
  if (files.delete(path)) persist((store) => store.delete(path));
}

/** @returns {string[]} */
export function paths() {
  return [...files.keys()];
}

/**
 * @param {string} path
 * @returns {number} Milliseconds since 1970.
 */
export function writtenAt(path) {
  return files.get(path)?.written ?? 0;
}
