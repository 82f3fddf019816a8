// What the page can ask. It knows no rules: a server answers, or the same code in a worker.

import { ask } from "./backend.js";

/**
 * @typedef {{ fen?: string | null, moves?: string, text?: string, level?: number, seed?: number, least?: number }} Question
 * @typedef {(topic: string, question: Question, signal?: AbortSignal) => Promise<any>} Ask
 *
 * @typedef {object} PackStore What a static site can do with its pack.
 * @property {() => Promise<{ bytes: number, kept: boolean }>} status
 * @property {(progress: (share: number) => void) => Promise<void>} keep
 * @property {(file: File) => Promise<void>} open
 * @property {(notice: string) => void} onNotice
 *
 * @typedef {"white" | "black"} Side
 * @typedef {{ fen: string | null, moves: string }} Game
 * @typedef {{ outcome: "win" | "draw" | "loss", plies: number | null, to_capture: number | null }} Value
 * @typedef {{ move: string, from: string | null, to: string | null, takes: string[] }} Step
 * @typedef {{ points: string[], hand: number }} Stones
 *
 * @typedef {object} Rules
 * @property {string} name
 * @property {number} stones
 * @property {number | null} limit
 * @property {number} most_takes
 * @property {string[]} points
 * @property {string[][]} lines
 * @property {string | null} distances_advice How to get distances, if there are none.
 *
 * @typedef {object} Position
 * @property {string} fen
 * @property {Side} turn
 * @property {Side} first_turn The side to move at the game's start.
 * @property {Stones} white
 * @property {Stones} black
 * @property {number} pending The stones that must be taken.
 * @property {number} counter
 * @property {number | null} limit
 * @property {string | null} ending
 * @property {Step[]} steps What one click can do.
 * @property {Record<string, string>} protected Why a stone cannot be taken.
 * @property {Step | null} last
 *
 * @typedef {{ verdict: string | null, steps: (Value & { move: string, repeats: boolean })[], problem?: string }} Values
 * @typedef {{ move: string, losing_replies: number, replies: number, words: string }} Trap
 * @typedef {Value & { turn: Side, mistake: string | null, critical: boolean, reasons: string[] }} Judgement
 * @typedef {{ fen: string, task: string, distance: number }} Puzzle
 * @typedef {{ tree: import("./tree.js").Tree, begun: string | null, at: number | null, games: number, fault: string | null }} Read
 * @typedef {{ mover: number, opponent: number, wins: number, won_percent: number,
 *   longest_win: number | null, longest_win_fen: string | null }} Table
 */

const seed = () => Math.floor(Math.random() * 2 ** 32);

/** @type {() => Promise<Rules>} */
export const rules = () => ask("rules", {});

/** @type {(game: Game) => Promise<Position>} */
export const position = (game) => ask("board", game);

/** @type {(game: Game, signal: AbortSignal) => Promise<Values>} Steps come best first. */
export const values = (game, signal) => ask("values", game, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Trap[]>} The drawing steps, best chances first. */
export const traps = (game, signal) => ask("traps", game, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Judgement>} Of the last move. */
export const judge = (game, signal) => ask("judge", game, signal);

/** @type {(game: Game, level: number, signal: AbortSignal) => Promise<{ move: string | null }>} */
export const reply = (game, level, signal) => ask("reply", { ...game, level, seed: seed() }, signal);

/** @type {(least: number) => Promise<Puzzle>} */
export const puzzle = (least) => ask("puzzle", { least, seed: seed() });

/** @type {(text: string) => Promise<Read>} */
export const read = (text) => ask("read", { text });

/** @type {(tree: import("./tree.js").Tree) => Promise<{ pgn: string }>} */
export const write = (tree) => ask("write", { text: JSON.stringify(tree) });

/** @type {() => Promise<{ tables: Table[] }>} */
export const report = () => ask("report", {});
