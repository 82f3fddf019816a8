// Every game that the user has had, in the browser's storage. The browser's own history forgets
// what lies ahead as soon as something new is started.
//
// A game writes only over its own entry, and only while that is as the game left it. So a new game
// with the same moves swallows no other, and two tabs that go different ways from one game keep both.

import { ask } from "./api.js";
import { ROOT, end, game, isBlank, path } from "./outline.js";
import { ANALYSING, begin, newId } from "./session.js";

/** @import { Rules } from "./api.js" */
/** @import { Mode, Session } from "./session.js" */

/**
 * @typedef {object} Entry
 * @property {number} time
 * @property {string} pgn
 * @property {string | null} fen
 * @property {string} line The moves that the user was on.
 * @property {string} [main] Those of the main line, unless they are the same.
 * @property {number} moves How many the main line has.
 * @property {string} title
 * @property {Mode} mode
 */

/** @type {Map<string, string>} The games that the browser has refused. They last as long as the page. */
const unsaved = new Map();

export const hasUnsaved = () => unsaved.size > 0;

/** @type {(rules: string) => string} */
const prefix = (rules) => `morris record ${rules} `;

/** @type {(start: string) => [string, string][]} What is stored under a start and one more word. */
function stored(start) {
  const all = new Map(unsaved);
  try {
    for (const [key, entry] of Object.entries(localStorage)) if (!all.has(key)) all.set(key, entry);
  } catch {
    // Storage is switched off.
  }
  return [...all].filter(([key]) => key.startsWith(start) && !key.includes(" ", start.length));
}

/** @type {<T>(found: [string, string][]) => [string, T][]} A damaged entry must not hide the others. */
const parsed = (found) =>
  found.flatMap(([key, text]) => {
    try {
      return [[key, JSON.parse(text)]];
    } catch {
      return [];
    }
  });

/** @type {(key: string, entry: Entry) => boolean} Whether the browser has stored it. */
export function put(key, entry) {
  try {
    localStorage.setItem(key, JSON.stringify(entry));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(entry));
  }
  return !unsaved.has(key);
}

/** @param {string} key The room that this frees goes to the games that had none. */
export function remove(key) {
  unsaved.delete(key);
  try {
    localStorage.removeItem(key);
  } catch {
    // Storage is switched off.
  }
  for (const [own, text] of [...unsaved]) put(own, JSON.parse(text));
}

/** @type {(session: Session, time: number) => Entry} */
function entryOf({ outline, tip, mode }, time) {
  const { fen, moves } = game(outline, tip);
  const title = [mode.name === "puzzle" && "Puzzle", outline.names, outline.setting].filter(Boolean).join(": ");
  const last = end(outline, ROOT);
  const main = last === tip ? undefined : game(outline, last).moves;
  return { time, pgn: outline.pgn, fen, line: moves, main, moves: path(outline, last).length, title, mode: mode.name === "analyse" ? ANALYSING : mode };
}

/** @type {(session: Session) => [string, Entry][]} The entries with its record. */
const holding = ({ rules, outline }) => parsed(stored(prefix(rules)).filter(([, text]) => text.includes(JSON.stringify(outline.pgn))));

/** @type {(session: Session, shown: Session) => Entry | undefined} Its entry, unless another tab or mode has gone on with that. */
function ownEntry(session, shown) {
  const states = shown.id === session.id ? [session, shown] : [session];
  const isOwn = (/** @type {[string, Entry]} */ [key, { mode }]) => key === session.entry && mode.name === session.mode.name;
  return states.flatMap(holding).find(isOwn)?.[1];
}

/**
 * Stores a game, in place of what it was before.
 * @param {Session} session
 * @param {Session} shown What the page has shown until now.
 */
export function remember(session, shown) {
  const { outline, mode } = session;
  const isUntried = mode.name === "puzzle" && !session.begun;
  if (mode.name === "setup" || isUntried || isBlank(outline) || session.deleted === outline.pgn) return;
  const entry = entryOf(session, Date.now());
  const own = ownEntry(session, shown);
  // Looking at a game in analysis makes no copy of it.
  const isTwin = (/** @type {[string, Entry]} */ [, other]) => [other.mode.name, "analyse"].includes(mode.name);
  if (own?.pgn === entry.pgn) {
    if (own.line !== entry.line) put(String(session.entry), entry);
  } else if (holding(session).some(isTwin)) {
    if (own) remove(String(session.entry));
    session.entry = undefined;
  } else {
    session.entry = own ? String(session.entry) : prefix(session.rules) + newId();
    put(session.entry, entry);
  }
}

/** @param {Rules} rules Rewrites the games that are stored as trees, under the name of their rules. */
async function migrate(rules) {
  const start = `morris game ${rules.name} `;
  for (const [key, { time, tree }] of /** @type {[string, { time: number, tree: object }][]} */ (parsed(stored(start)))) {
    // One that cannot be rewritten now stays as it is, for the next time.
    const outline = await ask("migrate", { text: JSON.stringify(tree) }).catch(() => null);
    const entry = outline && entryOf(begin(rules.key, outline, { tip: end(outline, ROOT) }), time);
    if (entry && put(prefix(rules.key) + key.slice(start.length), entry)) remove(key);
  }
}

/** @type {(rules: Rules) => Promise<[string, Entry][]>} Every game with its key, newest first. */
export async function games(rules) {
  await migrate(rules);
  return /** @type {[string, Entry][]} */ (parsed(stored(prefix(rules.key)))).sort((a, b) => b[1].time - a[1].time);
}
