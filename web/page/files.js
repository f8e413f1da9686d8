// The user's own files: the picker, drops and downloads.

import { tell } from "./messages.js";

const picker = Object.assign(document.createElement("input"), { type: "file" });

/** @param {number} mostBytes A larger file is not read, and the app refuses it. */
export function acceptFiles(mostBytes) {
  /** @param {FileList | null | undefined} files */
  const open = async (files) => {
    for (const file of [...(files ?? [])]) {
      const read = file.size <= mostBytes ? await file.arrayBuffer().catch(() => null) : null;
      tell("file", file.name, { size: file.size, bytes: read ? new Uint8Array(read) : undefined });
    }
  };
  // Emptied, it notices the same file again.
  picker.onchange = () => open(picker.files).then(() => (picker.value = ""));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
}

export function pickFile() {
  picker.click();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
