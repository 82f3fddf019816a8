// What the page is showing, and its place in the browser's history.
//
// Each game is one entry, which holds all of it. So Back and Reload need nothing else.

import { remember } from "./archive.js";
import { ROOT, game, path } from "./outline.js";

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} rules Their key: another pack may be opened in the same page.
 * @property {import("./api.js").Outline} outline
 * @property {string} at The node that is shown.
 * @property {string} tip The node that stepping forward leads to.
 * @property {string | null} begun A move from there that still lacks a capture.
 * @property {string | null} mistake A move from there that is being explained.
 * @property {"explorer" | "stats"} tab
 * @property {import("./api.js").Side | ""} program The side that the program plays.
 * @property {number} level
 * @property {import("./api.js").Puzzle | null} puzzle
 */

/**
 * @param {string} rules
 * @param {import("./api.js").Outline} outline
 * @param {Partial<Session>} [more]
 * @returns {Session}
 */
export function begin(rules, outline, more) {
  const id = Math.random().toString(36).slice(2);
  const place = { at: ROOT, tip: ROOT, begun: null, mistake: null };
  return { id, rules, outline, ...place, tab: "explorer", program: "", level: 10, puzzle: null, ...more };
}

/** @type {(session: Session) => string} An address that shows the line in hand to anyone. */
function address({ outline, at, tip, begun }) {
  const { fen, moves } = begun ? game(outline, at, begun) : game(outline, tip);
  const query = new URLSearchParams({ ...(fen && { fen }), ...(moves && { moves }) });
  if (!begun && at !== tip) query.set("at", String(path(outline, at).length));
  return query.size > 0 ? `?${query}` : location.pathname;
}

/**
 * @param {Session} session
 * @param {"pushState" | "replaceState"} [how]
 */
export function save(session, how = "replaceState") {
  remember(session);
  try {
    history[how](session, "", address(session));
  } catch {
    // Browsers refuse a burst of changes, as from a key held down. The archive has the game.
  }
}

/** @type {(rules: string) => Session | null} The present entry's session, if it is of these rules. */
export const stored = (rules) => (history.state?.rules === rules ? history.state : null);
