// The site's files, which the host has in parts: reading pieces of them, and keeping the pack whole.

import { Morris } from "./morris.js";
import { Store } from "./store.js";

/** @typedef {{ id: string, part: number, sizes: Record<string, number>, files: string[] }} Manifest */

const MANIFEST = "morris-site.json";
const PACK = "pack";
/** The requests that are under way at once. The others wait here, where they can be called off. */
const LANES = 12;
/** A request that gives nothing for so many milliseconds has failed. */
const PATIENCE = 20_000;
const NO_NETWORK = "The network failed, and this part of the solution is not kept here. Try again when there is a connection.";
const NO_RANGES = "This host ignores range requests, so the pack cannot be read in pieces.";

/** @returns {never} */
function failed() {
  throw new Error(NO_NETWORK);
}

/** @type {(address: string, options?: RequestInit) => Promise<Response>} */
async function get(address, options) {
  // Through the browser's cache, requests for one file would wait for each other.
  const response = await fetch(address, { cache: "no-store", ...options }).catch(failed);
  if (!response.ok) throw new Error(`The host answers ${response.status} for ${address}. Is all of the site there?`);
  return response;
}

export class Parts {
  /** @type {(() => void)[]} The newest is the likeliest to be waited for, so it goes first. */
  #waiting = [];
  #freeLanes = LANES;
  /** @type {Promise<Blob> | null} The only part of a small pack, from a host without ranges. */
  #whole = null;

  /**
   * @param {Manifest} manifest
   * @param {Store} store
   * @param {(notice: string) => void} notify
   */
  constructor(manifest, store, notify) {
    this.manifest = manifest;
    this.store = store;
    this.notify = notify;
    this.count = Math.ceil(manifest.sizes[PACK] / manifest.part);
  }

  /** @type {(notify: (notice: string) => void) => Promise<Parts>} */
  static async open(notify) {
    const manifest = await (await get(MANIFEST)).json().catch(() => {
      throw new Error("The site is not whole. Write it again with `morris site`.");
    });
    return new Parts(manifest, await Store.open(manifest.id), notify);
  }

  /** @type {(name: string, part: number) => string} */
  #address(name, part) {
    return `data/${this.manifest.id}/${name}-${part}.bin`;
  }

  #isKept() {
    return this.store.parts.size === this.count;
  }

  async status() {
    const hasPage = Boolean(await globalThis.caches?.match(MANIFEST));
    return { bytes: this.manifest.sizes[PACK], kept: this.#isKept() && hasPage };
  }

  /** @returns {import("./morris.js").Source} */
  source() {
    const { sizes } = this.manifest;
    return { pack: PACK, sizes: this.#isKept() ? { [PACK]: sizes[PACK] } : sizes, read: this.#read.bind(this) };
  }

  /** @type {import("./morris.js").Source["read"]} */
  async #read(name, start, end, signal) {
    const size = this.manifest.part;
    const pieces = [];
    for (let part = Math.floor(start / size); part * size < end; part += 1) {
      pieces.push(this.#readPart(name, part, Math.max(start - part * size, 0), Math.min(end - part * size, size), signal));
    }
    const all = await Promise.all(pieces);
    return all.length === 1 ? all[0] : new Uint8Array(await new Blob(all).arrayBuffer());
  }

  /** @type {(name: string, part: number, start: number, end: number, signal?: AbortSignal) => Promise<Uint8Array<ArrayBuffer>>} */
  async #readPart(name, part, start, end, signal) {
    const address = this.#address(name, part);
    const whole = name === PACK && (this.store.parts.get(part) ?? (await this.#whole));
    if (whole) return new Uint8Array(await whole.slice(start, end).arrayBuffer());
    const known = await this.store.read(address, start, end, Morris.chunk);
    if (known) return known;

    if (this.#freeLanes > 0) this.#freeLanes -= 1;
    else await new Promise((go) => this.#waiting.push(() => go(null)));
    try {
      signal?.throwIfAborted();
      const response = await get(address, { headers: { range: `bytes=${start}-${end - 1}` }, signal: AbortSignal.timeout(PATIENCE) });
      if (response.status !== 206) return new Uint8Array(await (await this.#withoutRanges(name, response)).slice(start, end).arrayBuffer());
      const bytes = new Uint8Array(await response.arrayBuffer().catch(failed));
      if (bytes.length === end - start) this.store.write(address, start, bytes, Morris.chunk);
      return bytes;
    } finally {
      const next = this.#waiting.pop();
      if (next) next();
      else this.#freeLanes += 1;
    }
  }

  /** @type {(name: string, response: Response) => Promise<Blob>} A small pack is simply taken whole. */
  async #withoutRanges(name, response) {
    if (this.count > 1) {
      response.body?.cancel();
      throw new Error(`${NO_RANGES} Keep offline fetches all of it, or you can open a pack from your disk.`);
    }
    this.notify(`${NO_RANGES} It is small, and was fetched whole.`);
    const whole = await response.blob();
    if (name === PACK) this.#whole = Promise.resolve(whole);
    return whole;
  }

  /**
   * Keeps the pack and the page. Parts that are already here are not fetched again.
   * @param {(share: number) => void} progress
   */
  async keep(progress) {
    const { part: size, sizes, files } = this.manifest;
    for (let part = 0; part < this.count; part += 1) {
      if (this.store.parts.has(part)) continue;
      let done = part * size;
      const counting = new TransformStream({
        transform(bytes, next) {
          progress((done += bytes.length) / sizes[PACK]);
          next.enqueue(bytes);
        },
      });
      const { body } = await get(this.#address(PACK, part));
      const blob = await new Response(body?.pipeThrough(counting)).blob().catch(() => null);
      if (blob?.size !== Math.min(size, sizes[PACK] - part * size)) {
        throw new Error("The network failed. What has arrived is kept: Keep offline goes on from there.");
      }
      await this.store.keepPart(part, blob);
    }
    const page = await caches.open(`morris ${new URL(".", location.href)}`);
    await page.addAll(["./", MANIFEST, ...files.filter((file) => file !== "index.html")].map((file) => new Request(file, { cache: "reload" }))).catch(failed);
    await this.store.dropOthers();
  }
}
