// Reading the pack and its tables, piece by piece: from memory, the browser's store, or the host.

import { ROOT, download, joined } from "./download.js";
import { NAME_LENGTH, matches } from "./edition.js";
import { dropPieces, storePiece, storedPiece } from "./store.js";

/** @import { Cut } from "./edition.js" */

/** The requests that are under way at once. The others wait here, where they can be called off. */
export const LANES = 16;
/** The bytes of the pieces that are held in memory. */
const HELD = 50e6;

/** @type {(cut: Cut, number: number) => string} */
const nameOf = (cut, number) => cut.names.slice(number * NAME_LENGTH, (number + 1) * NAME_LENGTH);

/** @type {(cut: Cut) => string[]} */
export const namesOf = (cut) => Array.from({ length: cut.names.length / NAME_LENGTH }, (_, number) => nameOf(cut, number));

/** @type {(name: string, options: import("./download.js").Options) => Promise<Uint8Array>} */
export const fetchPiece = (name, options) => download(new URL(`data/${name}.bin`, ROOT), matches(name), { cache: "no-store", ...options });

export class Pieces {
  /** @type {Map<string, { bytes: Promise<Uint8Array>, askers: (AbortSignal | undefined)[] }>} The last used come last. */
  #held = new Map();
  /** @type {(() => void)[]} The newest is the likeliest to be waited for, so it goes first. */
  #waiting = [];
  #freeLanes = LANES;

  /**
   * @param {Record<string, Cut>} data
   * @param {() => void} onMiss Hears of each piece that the browser does not have.
   */
  constructor(data, onMiss) {
    this.data = data;
    this.onMiss = onMiss;
    this.mostHeld = HELD / Math.max(...Object.values(data).map(({ piece }) => piece));
  }

  /** @type {import("./morris.js").Source["read"]} */
  read = async (file, start, end, signal) => {
    const cut = this.data[file];
    const parts = [];
    for (let at = start - (start % cut.piece); at < end; at += cut.piece) {
      parts.push(this.#piece(nameOf(cut, at / cut.piece), signal).then((bytes) => bytes.subarray(Math.max(start - at, 0), end - at)));
    }
    return joined(await Promise.all(parts));
  };

  /** @type {(name: string, signal?: AbortSignal) => Promise<Uint8Array>} */
  #piece(name, signal) {
    let piece = this.#held.get(name);
    if (!piece) {
      /** @type {(AbortSignal | undefined)[]} */
      const askers = [];
      const bytes = this.#load(name, () => askers.some((asker) => !asker?.aborted));
      bytes.then(() => askers.splice(0), () => this.#held.delete(name));
      piece = { bytes, askers };
    }
    piece.askers.splice(0, Infinity, ...piece.askers.filter((asker) => asker !== signal && !asker?.aborted), signal);
    this.#held.delete(name);
    this.#held.set(name, piece);
    if (this.#held.size > this.mostHeld) this.#held.delete(this.#held.keys().next().value ?? "");
    return piece.bytes;
  }

  /** @type {(name: string, isWanted: () => boolean) => Promise<Uint8Array>} */
  async #load(name, isWanted) {
    const stored = await storedPiece(name);
    if (stored && matches(name)(stored)) return stored;
    if (stored) await dropPieces([name]).catch(() => {});
    this.onMiss();
    if (this.#freeLanes > 0) this.#freeLanes -= 1;
    else await new Promise((go) => this.#waiting.push(() => go(null)));
    try {
      if (!isWanted()) throw new Error("The question was called off.");
      const bytes = await fetchPiece(name, { isWanted });
      // A piece that finds no room is only fetched again.
      storePiece(name, bytes).catch(() => {});
      return bytes;
    } finally {
      const next = this.#waiting.pop();
      if (next) next();
      else this.#freeLanes += 1;
    }
  }
}
