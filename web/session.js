// What the page is showing, and its place in the browser's history.
//
// Each game is one entry, which holds all of it, and what was left in the other modes. So Back and
// Reload need nothing else.

import { ROOT, game, path } from "./outline.js";

/** @import { Outline, Puzzle, Side } from "./api.js" */

/**
 * The page is in exactly one mode, and what belongs to that is nowhere else.
 * @typedef {{ name: "analyse", mistake: string | null }} Analysing A mistake is a move from the shown node that is being explained.
 * @typedef {{ name: "puzzle", puzzle: Puzzle | null, least: number }} Solving It has no puzzle while one is being found.
 * @typedef {Analysing | Playing | Solving | SettingUp} Mode
 *
 * @typedef {object} Playing
 * @property {"play"} name
 * @property {Side} side The user's.
 * @property {number} level
 * @property {number[]} [met] The levels that have moved.
 * @property {boolean} [warns] Whether the program stops at a move that gives something away.
 * @property {string | null} [allowed] The last such move that the user has let stand.
 *
 * @typedef {object} SettingUp
 * @property {"setup"} name
 * @property {Record<string, Side>} stones
 * @property {Record<string, string>} fields
 * @property {number[]} hands The most that each hand may have.
 * @property {"analyse" | "play" | "puzzle"} from Where Cancel leads.
 * @property {boolean} [isEdited]
 * @property {boolean} [isTurnChosen]
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} rules Their key: another pack may be opened in the same page.
 * @property {Outline} outline
 * @property {string} at The node that is shown.
 * @property {string} tip The node that stepping forward leads to.
 * @property {string | null} begun A move from there that is not in the record: it lacks a capture, or answers a puzzle.
 * @property {Mode} mode
 * @property {boolean} showsStats Whether the statistics cover the mode.
 * @property {string} [entry] The key of the earlier game that is this one.
 * @property {string} [deleted] A record that the user has deleted from the earlier games, so that it stays out of them.
 *
 * @typedef {Partial<Record<Mode["name"], Session>>} Sessions The last of each mode.
 * @typedef {"pushState" | "replaceState"} How
 */

/** Browsers refuse a burst of changes to their history. One is offered again after so many milliseconds. */
const RETRY = 1000;

/** @type {Analysing} */
export const ANALYSING = { name: "analyse", mistake: null };

export const newId = () => Math.random().toString(36).slice(2);

/** @type {(rules: string, outline: Outline, more?: Partial<Session>) => Session} */
export const begin = (rules, outline, more) => ({ rules, outline, at: ROOT, tip: ROOT, begun: null, mode: ANALYSING, showsStats: false, ...more, id: newId() });

/** @type {(session: Session) => string} An address that shows the same to anyone. */
function address({ outline, at, tip, begun, mode, showsStats }) {
  // A puzzle's answer is nobody else's business.
  const half = mode.name === "puzzle" ? null : begun;
  const { fen, moves } = game(outline, tip, at === tip ? half : null);
  const query = new URLSearchParams({
    ...(fen && { fen }),
    ...(moves && { moves }),
    ...(at !== tip && { at: String(path(outline, at).length) }),
    ...(at !== tip && half && { begun: half }),
    ...(mode.name === "play" && { play: mode.side, level: String(mode.level) }),
    ...(mode.name === "puzzle" && mode.puzzle && { puzzle: "1" }),
    ...(showsStats && { stats: "1" }),
  });
  return String(query) ? `?${query}` : location.pathname;
}

/** @type {{ how: How, timer: ReturnType<typeof setTimeout> } | null} A change that the browser has yet to take. */
let owed = null;

/** Forgets that change, since the browser has gone to another entry. */
export function forgetOwed() {
  clearTimeout(owed?.timer);
  owed = null;
}

/** @type {(session: Session, last: Sessions, how: How) => void} */
export function save(session, last, how) {
  const [way, stamp] = [owed?.how === "pushState" ? owed.how : how, newId()];
  forgetOwed();
  try {
    history[way]({ ...session, last, stamp }, "", address(session));
  } catch {
    // Some refuse aloud, and some in silence.
  }
  if (history.state?.stamp !== stamp) owed = { how: way, timer: setTimeout(() => save(session, last, way), RETRY) };
}

/** @returns {{ session: Session, last?: Sessions } | null} What the present entry holds. */
export function stored() {
  if (!history.state?.mode) return null;
  const { last, ...session } = history.state;
  return { session, last };
}
