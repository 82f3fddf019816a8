// A game with its variations. Nodes are only ever added, so no move is lost.

/**
 * @typedef {{ parent: number, move: string, comment: string, glyphs: number[] }} Node
 *
 * @typedef {object} Tree
 * @property {string | null} fen
 * @property {[string, string][]} tags
 * @property {string} result
 * @property {Node[]} nodes The start, and then each move after its parent. A first child continues its line.
 */

export const ROOT = 0;

/** @type {(parent: number, move: string) => Node} */
const node = (parent, move) => ({ parent, move, comment: "", glyphs: [] });

/** @type {(fen: string | null) => Tree} */
export const planted = (fen) => ({ fen, tags: [], result: "*", nodes: [node(ROOT, "")] });

/** @type {(tree: Tree, parent: number) => number[]} */
export const children = (tree, parent) =>
  tree.nodes.flatMap((child, id) => (id !== ROOT && child.parent === parent ? [id] : []));

/** @type {(tree: Tree, id: number) => number[]} The moves from the start to a node. */
export function path(tree, id) {
  const ids = [];
  for (let at = id; at !== ROOT; at = tree.nodes[at].parent) ids.push(at);
  return ids.reverse();
}

/** @type {(tree: Tree, id: number) => number} The last node of a node's line. */
export function end(tree, id) {
  return tree.nodes.reduce((last, { parent }, next) => (next !== ROOT && parent === last ? next : last), id);
}

/** @type {(move: string) => string} Two captures are the same move in either order. */
function normal(move) {
  const [motion, ...takes] = move.split("x");
  return [motion, ...takes.sort()].join("x");
}

/** @type {(tree: Tree, parent: number, move: string) => number} The node of a move, new if need be. */
export function follow(tree, parent, move) {
  const known = children(tree, parent).find((id) => normal(tree.nodes[id].move) === normal(move));
  return known ?? tree.nodes.push(node(parent, move)) - 1;
}

/** @type {(tree: Tree, id: number, begun?: string | null) => import("./api.js").Game} */
export function game(tree, id, begun) {
  const moves = path(tree, id).map((at) => tree.nodes[at].move);
  return { fen: tree.fen, moves: [...moves, ...(begun ? [begun] : [])].join(" ") };
}

/** @type {(tree: Tree) => string} The players, as far as they are known. */
export function names(tree) {
  const both = ["white", "black"].map((side) => tree.tags.find(([name]) => name.toLowerCase() === side)?.[1]);
  return both.filter(Boolean).join(" – ");
}
