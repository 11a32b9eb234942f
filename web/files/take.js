// Gets files from a picker, from a drop, and from the example.

/**
 * @typedef {{ path: string, data: Blob, size: number }} Entry A File that is gone loses its size.
 * @typedef {{ entries: Entry[], unreadable: string[] }} Batch What one action of the visitor gave.
 */

/**
 * @param {Iterable<File>} files
 * @returns {Batch}
 */
export function pickedFiles(files) {
  const entries = Array.from(files, (data) => ({
    path: data.webkitRelativePath || data.name,
    data,
    size: data.size,
  }));
  return { entries, unreadable: [] };
}

/**
 * Call it within the drop event, after which the browser empties `transfer`.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const folders = items.map((item) => item.webkitGetAsEntry());
  const batch = pickedFiles(
    items.flatMap((item, index) => (!folders[index]?.isDirectory && item.getAsFile()) || []),
  );
  for (const folder of folders) if (folder?.isDirectory) await addTo(batch, folder);
  return batch;
}

/**
 * One file that cannot be opened does not spoil its folder.
 * @param {Batch} batch
 * @param {FileSystemEntry} entry
 */
async function addTo(batch, entry) {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      /** @type {File} */
      const data = await new Promise((...ends) => file.file(...ends));
      batch.entries.push({ path, data, size: data.size });
    } else if (entry.name !== ".git") {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @type {() => Promise<FileSystemEntry[]>} A folder is listed a hundred names at a time. */
      const readMore = () => new Promise((...ends) => reader.readEntries(...ends));
      for (let some = await readMore(); some.length > 0; some = await readMore()) {
        await Promise.all(some.map((inner) => addTo(batch, inner)));
      }
    }
  } catch {
    batch.unreadable.push(path);
  }
}

export async function exampleFiles() {
  const addresses = {
    "shapes.json": new URL("../../examples/model/shapes.json", import.meta.url),
    "shapes.pdiparams": new URL("../../examples/model/shapes.pdiparams", import.meta.url),
    "inference.yml": new URL("../example/shapes.yml", import.meta.url),
    "triangle.png": new URL("../example/shapes.png", import.meta.url),
  };
  const files = Object.entries(addresses).map(async ([name, address]) => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
    const data = await response.blob();
    return new File([data], name, { type: data.type, lastModified: 0 });
  });
  return pickedFiles(await Promise.all(files));
}
