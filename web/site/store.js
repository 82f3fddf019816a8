// What the browser keeps of a site's bytes: the chunks that were read, and whole parts of the pack.

const TABLE = "bytes";
/** Chunks are written together, after so many milliseconds. */
const DELAY = 500;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  /** @type {Map<number, Blob>} */
  parts = new Map();
  /** @type {Set<string>} The chunks that are there, so that a miss costs nothing. */
  #known = new Set();
  /** @type {[IDBValidKey, Uint8Array][]} */
  #unwritten = [];

  /**
   * @param {string} id The pack's.
   * @param {IDBDatabase | null} database None, in a browser that stores nothing.
   */
  constructor(id, database) {
    this.id = id;
    this.database = database;
  }

  /** @type {(id: string) => Promise<Store>} */
  static async open(id) {
    try {
      const request = indexedDB.open(`morris ${new URL(".", location.href)}`);
      request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
      const store = new Store(id, await result(request));
      const keys = /** @type {[string, string, number][]} */ (await result(store.#table().getAllKeys(IDBKeyRange.bound([id], [id, []]))));
      for (const key of keys) {
        if (key[1] === "") store.parts.set(key[2], await result(store.#table().get(key)));
        else store.#known.add(String(key));
      }
      return store;
    } catch {
      return new Store(id, null);
    }
  }

  /** @type {(mode?: IDBTransactionMode) => IDBObjectStore} */
  #table(mode) {
    if (!this.database) throw new Error("This browser lets the page store nothing, as in a private window.");
    return this.database.transaction(TABLE, mode).objectStore(TABLE);
  }

  /** @type {(change: (table: IDBObjectStore) => void) => Promise<void>} */
  #change(change) {
    return new Promise((resolve, reject) => {
      const table = this.#table("readwrite");
      table.transaction.oncomplete = () => resolve();
      table.transaction.onabort = () => reject(new Error("The browser has no room for the pack. Free some space, and try again."));
      change(table);
    });
  }

  /** @type {(file: string, start: number, end: number, chunk: number) => Promise<Uint8Array<ArrayBuffer> | null>} */
  async read(file, start, end, chunk) {
    for (let at = start; at < end; at += chunk) if (!this.#known.has(String([this.id, file, at]))) return null;
    const range = IDBKeyRange.bound([this.id, file, start], [this.id, file, end], false, true);
    const chunks = await result(this.#table().getAll(range)).catch(() => []);
    const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
    return bytes.length === end - start ? bytes : null;
  }

  /** @type {(file: string, start: number, bytes: Uint8Array, chunk: number) => void} */
  write(file, start, bytes, chunk) {
    if (!this.database) return;
    // Chunks that find no room are only fetched again.
    if (this.#unwritten.length === 0) setTimeout(() => this.#flush().catch(() => {}), DELAY);
    for (let at = 0; at < bytes.length; at += chunk) this.#unwritten.push([[this.id, file, start + at], bytes.slice(at, at + chunk)]);
  }

  async #flush() {
    const chunks = this.#unwritten.splice(0);
    await this.#change((table) => chunks.forEach(([key, bytes]) => table.put(bytes, key)));
    for (const [key] of chunks) this.#known.add(String(key));
  }

  /** @type {(part: number, blob: Blob) => Promise<void>} */
  async keepPart(part, blob) {
    await this.#change((table) => table.put(blob, [this.id, "", part]));
    // The stored blob is on disk, and the fetched one may be in memory.
    this.parts.set(part, await result(this.#table().get([this.id, "", part])));
  }

  /** Drops all but this pack's whole parts. */
  dropOthers() {
    this.#known.clear();
    return this.#change((table) => {
      table.delete(IDBKeyRange.upperBound([this.id, ""]));
      table.delete(IDBKeyRange.lowerBound([this.id, "", Infinity]));
    });
  }
}
