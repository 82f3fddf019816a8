// Finding the way in a game with variations. A first child continues its line.

import { ask } from "./api.js";

/** @import { Game, Outline } from "./api.js" */

export const ROOT = "";

/** @type {(fen?: string) => Promise<Outline>} A game without moves. */
export const blank = async (fen) => (await ask("extend", { fen: fen ?? null })).outline;

/** @type {(outline: Outline) => number} Its moves, in all its lines. */
export const size = (outline) => Object.keys(outline.nodes).length - 1;

/** @type {(outline: Outline) => boolean} Whether it is the empty board, with no move. */
export const isBlank = (outline) => size(outline) === 0 && !outline.fen;

/** @type {(outline: Outline, id: string) => string[]} The moves from the start to a node. */
export function path({ nodes }, id) {
  const ids = [];
  for (let at = id; at !== ROOT; at = nodes[at].parent) ids.push(at);
  return ids.reverse();
}

/** @type {(outline: Outline, id: string) => string} The last node of a node's line. */
export function end({ nodes }, id) {
  while (nodes[id].children.length > 0) [id] = nodes[id].children;
  return id;
}

/** @type {(outline: Outline, id: string, begun?: string | null) => Game} */
export function game(outline, id, begun) {
  const moves = path(outline, id).map((at) => outline.nodes[at].move);
  return { fen: outline.fen, moves: [...moves, ...(begun ? [begun] : [])].join(" ") };
}
