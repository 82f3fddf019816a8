// Every game that the user has had, in the browser's storage. The browser's own history forgets
// what lies ahead as soon as something new is started.

/** @import { Session } from "./session.js" */
/** @typedef {{ time: number, tree: import("./tree.js").Tree }} Entry */

const MOST_GAMES = 500;

/** @type {Map<string, string>} This page's own games, for a browser that stores nothing. */
const own = new Map();

/** @type {(rules: string) => string} */
const prefix = (rules) => `morris game ${rules} `;

/** @param {Session} session */
export function remember({ id, rules, tree }) {
  if (tree.nodes.length === 1 && !tree.fen) return;
  const [key, entry] = [prefix(rules) + id, JSON.stringify({ time: Date.now(), tree })];
  try {
    if (!own.has(key)) entries(rules).slice(MOST_GAMES).forEach(([old]) => localStorage.removeItem(old));
    localStorage.setItem(key, entry);
  } catch {
    // Storage is full or switched off, so the game lasts as long as the page and its history.
  }
  own.set(key, entry);
}

/** @type {(rules: string) => [string, Entry][]} Newest first. */
function entries(rules) {
  const all = new Map(own);
  try {
    for (const [key, entry] of Object.entries(localStorage)) if (!all.has(key)) all.set(key, entry);
  } catch {
    // As above.
  }
  /** @type {[string, Entry][]} */
  const games = [...all].flatMap(([key, entry]) => (key.startsWith(prefix(rules)) ? [[key, JSON.parse(entry)]] : []));
  return games.sort((a, b) => b[1].time - a[1].time);
}

/** @type {(session: Session) => Entry[]} The other games, each once, newest first. */
export function earlier({ rules, tree }) {
  const seen = new Set([JSON.stringify(tree)]);
  const isNew = (/** @type {string} */ text) => !seen.has(text) && seen.add(text);
  return entries(rules).flatMap(([, entry]) => (isNew(JSON.stringify(entry.tree)) ? [entry] : []));
}
