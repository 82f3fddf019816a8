// The exact value of any position of Nine Men's Morris, from a pack that is read in small pieces.

import init, { Reader } from "./reader.js";

/**
 * Where a pack's bytes come from.
 * @typedef {object} Source
 * @property {string} pack The name of the pack.
 * @property {Record<string, number>} sizes The size of the pack, and of any placing tables beside it.
 * @property {(name: string, start: number, end: number, signal?: AbortSignal) => Promise<Uint8Array>} read
 *
 * @typedef {object} Value
 * @property {"win" | "draw" | "loss"} outcome For the side to move, or the side that makes the move.
 * @property {null} plies A pack has no distances to the end.
 * @property {number | null} to_capture In a pack for play, the plies to the next capture, unless it draws.
 *
 * @typedef {Value & { fen: string, turn: "white" | "black", moves: (Value & { move: string })[] }} Answer
 * @typedef {{ fen?: string | null, moves?: string }} Game A start, by default the empty board, and moves such as "d6 f4".
 */

/** Two wanted chunks that are this near are fetched as one piece. */
const NEAR = 3;

export class Morris {
  /** The name of an error that is the fault of the question or the pack, and not of the source. */
  static REFUSAL = "MorrisError";

  #reader;
  #source;
  /** @type {Map<string, Promise<void>>} The chunks that are on their way. */
  #coming = new Map();

  /**
   * Use {@link Morris.open}.
   * @param {Source} source
   */
  constructor(source) {
    this.#reader = new Reader(source.pack, JSON.stringify(source.sizes));
    this.#source = source;
  }

  /**
   * Opens a pack, and fails if it is none.
   * @param {Source} source
   * @param {BufferSource} [wasm] The bytes of `reader_bg.wasm`, if that is not beside this file.
   * @returns {Promise<Morris>}
   */
  static async open(source, wasm) {
    const address = new URL("reader_bg.wasm", import.meta.url);
    // Node does not fetch files.
    const file = () => (address.protocol === "file:" ? globalThis.process?.getBuiltinModule?.("node:fs").readFileSync(address) : undefined);
    await init({ module_or_path: wasm ?? file() ?? address });
    const morris = new Morris(source);
    await morris.ask("rules", {});
    return morris;
  }

  /**
   * A source for a `File` or a `Blob`, such as Node's `fs.openAsBlob` gives.
   * @param {Blob} blob
   * @param {string} [name] What errors call it.
   * @returns {Source}
   */
  static blob(blob, name = "the file") {
    /** @type {Source["read"]} */
    const read = async (_, start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer().catch(gone));
    const gone = () => Promise.reject(new Error(`${name} has been moved, changed or deleted since it was opened. Open it again.`));
    return { pack: name, sizes: { [name]: blob.size }, read };
  }

  /**
   * The value of a position and of each move, best first.
   * @param {Game} [game]
   * @returns {Promise<Answer>}
   */
  probe(game = {}) {
    return /** @type {Promise<Answer>} */ (this.ask("probe", game));
  }

  /**
   * A move that keeps the value, or null if the game is over. It needs a pack for play.
   * @param {Game & { level?: number, seed?: number }} [game] With a level from 1 to 10; below 10 it errs.
   * @returns {Promise<string | null>}
   */
  async play(game = {}) {
    return /** @type {{ move: string | null }} */ (await this.ask("reply", game)).move;
  }

  /**
   * Any question of the explorer's page. They may change with it.
   * @param {string} topic
   * @param {object} question
   * @param {AbortSignal} [signal]
   * @returns {Promise<unknown>}
   */
  async ask(topic, question, signal) {
    for (;;) {
      signal?.throwIfAborted();
      const { answer, wanted } = JSON.parse(this.#reader.ask(topic, JSON.stringify(question)));
      if (answer?.error) throw Object.assign(new Error(answer.error), { name: Morris.REFUSAL });
      if (!wanted) return answer;
      await this.#fetch(wanted, signal);
    }
  }

  /** Frees the memory of the pack. */
  close() {
    this.#reader.free();
  }

  /**
   * @param {[string, number][]} wanted In order.
   * @param {AbortSignal} [signal]
   * @returns {Promise<unknown>}
   */
  #fetch(wanted, signal) {
    /** @type {{ name: string, first: number, last: number }[]} */
    const pieces = [];
    const waits = [];
    for (const [name, number] of wanted) {
      const [piece, coming] = [pieces.at(-1), this.#coming.get(`${number} ${name}`)];
      // If another question's fetch fails or is called off, the next round asks for it anew.
      if (coming) waits.push(coming.catch(() => {}));
      else if (piece?.name === name && number - piece.last <= NEAR) piece.last = number;
      else pieces.push({ name, first: number, last: number });
    }
    for (const { name, first, last } of pieces) {
      const [start, end] = [first * Reader.chunk(), Math.min((last + 1) * Reader.chunk(), this.#source.sizes[name])];
      const keys = Array.from({ length: last + 1 - first }, (_, step) => `${first + step} ${name}`);
      const coming = this.#source
        .read(name, start, end, signal)
        .then((bytes) => {
          if (bytes.length !== end - start) throw new Error(`${name} is cut short`);
          this.#reader.supply(name, first, bytes);
        })
        .finally(() => keys.forEach((key) => this.#coming.delete(key)));
      keys.forEach((key) => this.#coming.set(key, coming));
      waits.push(coming);
    }
    return Promise.all(waits);
  }
}
