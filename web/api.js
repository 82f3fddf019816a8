// What the page can ask. It knows no rules: a server answers, or the same code in a worker.
// A test checks these types against real answers, field by field.

import * as backend from "./backend.js";

/**
 * @typedef {"white" | "black"} Side
 * @typedef {"win" | "draw" | "loss"} Outcome
 * @typedef {{ fen: string | null, moves: string }} Game
 * @typedef {{ outcome: Outcome, plies: number | null, to_capture: number | null }} Value
 * @typedef {{ move: string, from: string | null, to: string | null, takes: string[] }} Step
 * @typedef {{ points: string[], hand: number }} Stones
 *
 * @typedef {object} Rules
 * @property {string} name
 * @property {string} key What games are stored under.
 * @property {number} stones
 * @property {number | null} limit
 * @property {number} most_takes
 * @property {string[]} points
 * @property {string[][]} lines
 * @property {string[]} summary The rules in a few sentences.
 * @property {boolean} is_pack
 * @property {string | null} distances_advice How to get distances, if there are none.
 *
 * @typedef {object} Position
 * @property {string} fen
 * @property {Side} turn
 * @property {Stones} white
 * @property {Stones} black
 * @property {number} pending The stones that must be taken.
 * @property {number} counter
 * @property {number | null} limit
 * @property {string | null} ending
 * @property {Side | null} winner
 * @property {Step[]} steps What one click can do.
 * @property {Record<string, string>} protected Why a stone cannot be taken.
 * @property {Step | null} last
 *
 * @typedef {Value & { move: string, proved: boolean, repetition?: boolean, allows_repetition?: boolean,
 *   forces_repetition?: boolean }} Ranked
 * @typedef {Ranked & { losing_replies?: number, replies?: number, ends: boolean, best: boolean, words: string | null }} Valued
 * @typedef {{ verdict: string | null, hint: string | null, steps: Valued[], problem: string | null }} Values Steps come best first.
 * @typedef {{ best_outcome: Outcome, best_plies: number | null, best_to_capture: number | null, best_moves: string[] }} Best
 * @typedef {Ranked & Best & { turn: Side, mistake: string | null, critical: boolean, ends: boolean, reasons: string[],
 *   punishment: string[], missed_win: string[] }} Judgement
 * @typedef {{ fen: string, task: string, distance: number }} Puzzle
 * @typedef {{ mover: number, opponent: number, wins: number, won_percent: number,
 *   longest_win: number | null, longest_win_fen: string | null }} Table
 *
 * @typedef {object} Outline A game with its variations.
 * @property {string} pgn The game itself. The rest is derived from it, for drawing.
 * @property {string | null} fen
 * @property {string} names
 * @property {string | null} setting Its start in words, unless that is the empty board.
 * @property {Record<string, { parent: string, children: string[], number: string, move: string, comment: string }>} nodes
 *
 * @typedef {object} Read
 * @property {Outline} outline
 * @property {string | null} begun
 * @property {number | null} at
 * @property {number} games
 * @property {string | null} fault
 * @property {boolean} waivable Whether the fault is only that the game names other rules.
 *
 * @typedef {object} Answers
 * @property {Rules} rules
 * @property {Position} board
 * @property {Values} values
 * @property {Values} traps The same, with the draws in the order of their chances.
 * @property {Judgement} judge Of the last move.
 * @property {{ moves: string[] }} line Best play until the game is won.
 * @property {{ move: string | null }} reply
 * @property {Puzzle} puzzle That of the position in `fen`, or else a new one.
 * @property {Read} read
 * @property {{ outline: Outline, at: string }} extend The PGN in `text`, or a new game, with `moves` added as a line.
 * @property {Outline} migrate
 * @property {{ tables: Table[] }} report
 *
 * @typedef {Partial<Game> & { text?: string, level?: number, seed?: number, least?: number, any_variant?: boolean, white?: string, black?: string }} Question
 * @typedef {(topic: string, question: Question, signal?: AbortSignal) => Promise<unknown>} Ask
 * An error with `isRefusal` is the fault of the question. Any other may pass.
 *
 * @typedef {object} PackStore What a static site can do with its pack.
 * @property {number} fetched The bytes that have come from the host.
 * @property {(signal: AbortSignal) => Promise<{ bytes: number, share: number, kept: boolean, isLasting: boolean }>} status
 * @property {(progress: (share: number) => void, signal: AbortSignal) => Promise<unknown>} keep
 * @property {() => Promise<unknown>} drop Removes the copy.
 * @property {(file: File) => Promise<unknown>} open
 * @property {() => void} onCleared Called when a piece of the kept copy proves to be gone.
 */

let stopper = new AbortController();

/** @type {() => AbortSignal} That of all the work that has no signal of its own. */
export const untilStopped = () => stopper.signal;

/** Calls that work off. */
export function stopAsking() {
  stopper.abort(new Error("You have stopped that."));
  stopper = new AbortController();
}

/**
 * @template {keyof Answers} Topic
 * @param {Topic} topic
 * @param {Question} [question]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Topic]>}
 */
export const ask = (topic, question = {}, signal = untilStopped()) => /** @type {Promise<Answers[Topic]>} */ (backend.ask(topic, question, signal));

/** @type {() => number} */
export const seed = () => Math.floor(Math.random() * 2 ** 32);
