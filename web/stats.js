// The statistics view.

import { ask } from "./api.js";
import { byId, counted, make, onPress, withCode } from "./dom.js";

/** @type {(share: number) => string} */
const percent = (share) => (share < 0.1 ? "<0.1" : share > 99.9 && share < 100 ? ">99.9" : share.toFixed(1));

/**
 * @param {import("./api.js").Table | undefined} table
 * @param {(fen: string) => void} open
 * @param {string} goal What the plies of a win are counted up to.
 * @returns {HTMLElement}
 */
function cell(table, open, goal) {
  if (!table) return make("td", "", "?");
  const text = table.wins === 0 ? "–" : percent(table.won_percent);
  const element = make("td", "", text);
  element.style.setProperty("--share", String(table.won_percent / 100));
  const fen = table.longest_win_fen;
  if (fen) {
    const button = make("button", "", text);
    button.title = `${table.mover} against ${table.opponent}: the longest win takes ${counted(table.longest_win ?? 0, "ply", "plies")}${goal}`;
    onPress(button, () => open(fen));
    element.replaceChildren(button);
  }
  return element;
}

/**
 * One mover's bars. They are text and boxes, so their labels keep their size on any screen.
 * @param {number} mover
 * @param {(import("./api.js").Table | undefined)[]} row
 * @param {number[]} counts
 * @returns {HTMLElement}
 */
function bars(mover, row, counts) {
  const columns = row.map((table, at) => {
    const bar = make("span", "bar");
    bar.style.setProperty("--share", String((table?.won_percent ?? 0) / 100));
    return make("div", "", bar, String(counts[at]));
  });
  return make("figure", "", make("figcaption", "", `${mover} stones, against`), make("div", "bars", ...columns));
}

/**
 * @param {import("./api.js").Rules} rules
 * @param {(fen: string) => void} open Shows a position in the explorer.
 */
export async function drawStats(rules, open) {
  const { tables } = await ask("report");
  const goal = rules.limit === null ? "" : " to the next capture or blockade";
  const counts = Array.from({ length: rules.stones - 2 }, (_, index) => index + 3);
  /** @type {(stones: number, scope: string) => HTMLElement} */
  const heading = (stones, scope) => Object.assign(make("th", "", String(stones)), { scope });
  const grid = counts.map((mover) =>
    counts.map((opponent) => tables.find((table) => table.mover === mover && table.opponent === opponent)),
  );
  byId("chart").replaceChildren(...grid.map((row, at) => bars(counts[at], row, counts)));
  const rows = grid.map((row, at) => make("tr", "", heading(counts[at], "row"), ...row.map((table) => cell(table, open, goal))));
  const top = make("tr", "", make("th", ""), ...counts.map((stones) => heading(stones, "col")));
  byId("grid").replaceChildren(top, ...rows);

  const notes = [
    "Rows are the mover's stones and columns the opponent's; symmetric positions count once.",
    rules.distances_advice
      ? `With distances, a click on a pair opens its longest win; ${rules.distances_advice}.`
      : "Choose a pair to open its longest win.",
    tables.length < counts.length ** 2 && "? marks a table that is not solved yet.",
  ];
  byId("stats-note").replaceChildren(...withCode(notes.filter(Boolean).join(" ")));
}
