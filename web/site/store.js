// The pieces that the browser keeps, by name. It may refuse them, and may clear them at any time.

import { ROOT } from "./download.js";

const TABLE = "pieces";
export const REFUSED = "This browser lets the page store nothing, as in a private window.";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(error: unknown) => never} */
export function refused(error) {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  throw new Error(isFull ? "The browser has no room for this. Free some space, and try again." : REFUSED);
}

/** @type {Promise<IDBDatabase> | null} */
let database = null;

/** @returns {Promise<IDBDatabase>} */
async function connect() {
  const request = indexedDB.open(`morris pieces ${ROOT}`);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
  const opened = await result(request);
  opened.onclose = opened.onversionchange = () => {
    opened.close();
    database = null;
  };
  return opened;
}

/** @type {(mode?: IDBTransactionMode) => Promise<IDBObjectStore>} */
const table = async (mode) => (await (database ??= connect())).transaction(TABLE, mode, { durability: "relaxed" }).objectStore(TABLE);

/** @type {(edit: (table: IDBObjectStore) => void) => Promise<void>} */
async function change(edit) {
  const own = await table("readwrite");
  edit(own);
  await new Promise((resolve, reject) => {
    own.transaction.oncomplete = resolve;
    own.transaction.onabort = () => reject(own.transaction.error);
  });
}

/** @type {(name: string) => Promise<Uint8Array | undefined>} */
export const storedPiece = (name) => table().then((own) => result(own.get(name))).catch(() => undefined);

/** @returns {Promise<Set<IDBValidKey>>} */
export const storedNames = async () => new Set(await table().then((own) => result(own.getAllKeys())).catch(refused));

/** @type {(name: string, bytes: Uint8Array) => Promise<void>} */
export const storePiece = (name, bytes) => change((own) => own.put(bytes, name)).catch(refused);

/** @type {(names: IDBValidKey[]) => Promise<void>} */
export const dropPieces = (names) => change((own) => names.forEach((name) => own.delete(name))).catch(refused);
