// Every game that the user has had, in the browser's storage. The browser's own history forgets
// what lies ahead as soon as something new is started.

import { ask } from "./api.js";
import { ROOT, end, game, size } from "./outline.js";

/** @import { Outline, Rules } from "./api.js" */
/** @typedef {{ time: number, pgn: string, title: string, moves: number }} Entry */

const MOST_GAMES = 500;

/** @type {Map<string, string>} This page's own games, for a browser that stores nothing. */
const own = new Map();

/** @type {(rules: string) => string} */
const prefix = (rules) => `morris record ${rules} `;

/** @type {(start: string) => [string, string][]} What is stored under a start and one more word. */
function stored(start) {
  const all = new Map(own);
  try {
    for (const [key, entry] of Object.entries(localStorage)) if (!all.has(key)) all.set(key, entry);
  } catch {
    // Storage is switched off.
  }
  return [...all].filter(([key]) => key.startsWith(start) && !key.includes(" ", start.length));
}

/** @type {(rules: string) => [string, Entry][]} Newest first. */
function entries(rules) {
  /** @type {[string, Entry][]} */
  const games = stored(prefix(rules)).map(([key, entry]) => [key, JSON.parse(entry)]);
  return games.sort((a, b) => b[1].time - a[1].time);
}

/** @type {(game: { id: string, rules: string, outline: Outline }, time?: number) => boolean} Whether the browser stored it. */
export function remember({ id, rules, outline }, time = Date.now()) {
  if (size(outline) === 0 && !outline.fen) return false;
  const title = outline.names || game(outline, end(outline, ROOT)).moves || "A position";
  const [key, entry] = [prefix(rules) + id, JSON.stringify({ time, pgn: outline.pgn, title, moves: size(outline) })];
  const isNew = !own.has(key);
  own.set(key, entry);
  try {
    if (isNew) entries(rules).slice(MOST_GAMES + 1).forEach(([old]) => localStorage.removeItem(old));
    localStorage.setItem(key, entry);
    return true;
  } catch {
    // Storage is full or switched off, so the game lasts as long as the page and its history.
    return false;
  }
}

/** @param {Rules} rules Rewrites the games that are stored as trees, under the name of their rules. */
async function migrate(rules) {
  const start = `morris game ${rules.name} `;
  for (const [key, entry] of stored(start)) {
    const { time, tree } = JSON.parse(entry);
    // One that cannot be rewritten now stays as it is, for the next time.
    const outline = await ask("migrate", { text: JSON.stringify(tree) }).catch(() => null);
    if (outline && remember({ id: key.slice(start.length), rules: rules.key, outline }, time)) localStorage.removeItem(key);
  }
}

/** @type {(rules: Rules, shown: Outline) => Promise<Entry[]>} The other games, each once, newest first. */
export async function earlier(rules, shown) {
  await migrate(rules);
  const seen = new Set([shown.pgn]);
  return entries(rules.key).flatMap(([, entry]) => (!seen.has(entry.pgn) && seen.add(entry.pgn) ? [entry] : []));
}
