// What the server says. The page knows no rules: it asks.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {{ name: string, stones: number, limit: number | null, points: string[], lines: string[][] }} Rules
 * @typedef {{ outcome?: "win" | "draw" | "loss", plies?: number | null, to_capture?: number | null }} Value
 * @typedef {Value & { move: string, from: string | null, to: string | null, takes: string[] }} Step
 * @typedef {Step & { number: number, turn: Side, mistake: string | null }} Played
 * @typedef {{ points: string[], hand: number }} Stones
 * @typedef {{ fen: string | null, moves: string[] }} Game
 *
 * @typedef {object} View
 * @property {string} fen
 * @property {Side} turn
 * @property {Stones} white
 * @property {Stones} black
 * @property {string} verdict
 * @property {string | null} counter How much of the limit is spent.
 * @property {boolean} over
 * @property {string | null} problem Why the position has no value.
 * @property {Step[]} steps What one click can do, best first.
 * @property {Played[]} history
 * @property {number} at How many moves of the history lead to the position.
 *
 * @typedef {{ tags: string[][], comments: Record<number, string> }} Notes
 * @typedef {Game & Notes & { games: number, fault: string | null }} Pasted
 * @typedef {{ mover: number, opponent: number, wins: number, won_percent: number,
 *   longest_win: number | null, longest_win_fen: string | null }} Table
 */

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<T>}
 */
async function ask(path, options) {
  const response = await fetch(`page/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Is `morris serve` still running?");
  });
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/**
 * A game as the query of an address.
 * @param {Game} game
 * @param {number} [at]
 * @returns {URLSearchParams}
 */
export function query({ fen, moves }, at = moves.length) {
  const parameters = new URLSearchParams();
  if (fen) parameters.set("fen", fen);
  if (moves.length > 0) parameters.set("moves", moves.join(" "));
  if (at !== moves.length) parameters.set("at", String(at));
  return parameters;
}

/** @type {() => Promise<Rules>} */
export const rules = () => ask("rules");

/** @type {(game: Game, at?: number) => Promise<View>} */
export const view = (game, at) => ask(`view?${query(game, at)}`);

/** @type {(game: Game) => Promise<{ move: string | null }>} */
export const reply = (game) => ask(`reply?${query(game)}`);

/** @type {(text: string) => Promise<Pasted>} */
export const read = (text) => ask("read", { method: "POST", body: text });

/** @type {() => Promise<{ tables: Table[] }>} */
export const report = () => ask("report");
