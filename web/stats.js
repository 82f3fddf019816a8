// The statistics view.

import { report } from "./api.js";
import { byId, make, say, typed } from "./dom.js";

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
    button.title = `${table.mover} against ${table.opponent}: the longest win takes ${table.longest_win} plies${goal}`;
    button.onclick = () => open(fen);
    element.replaceChildren(button);
  }
  return element;
}

/**
 * @param {import("./api.js").Rules} rules
 * @param {(fen: string) => void} open Shows a position in the explorer.
 */
export async function drawStats(rules, open) {
  const { tables } = await report();
  typed("chart", HTMLImageElement).src = "page/chart.svg";
  const goal = rules.limit === null ? "" : " to the next capture";
  const counts = Array.from({ length: rules.stones - 2 }, (_, index) => index + 3);
  /** @type {(stones: number, scope: string) => HTMLElement} */
  const heading = (stones, scope) => Object.assign(make("th", "", String(stones)), { scope });
  const rows = counts.map((mover) => {
    const row = counts.map((opponent) => tables.find((table) => table.mover === mover && table.opponent === opponent));
    return make("tr", "", heading(mover, "row"), ...row.map((table) => cell(table, open, goal)));
  });
  const top = make("tr", "", make("th", ""), ...counts.map((stones) => heading(stones, "col")));
  byId("grid").replaceChildren(top, ...rows);

  const notes = [
    "Rows are the mover's stones and columns the opponent's; symmetric positions count once.",
    tables.some((table) => table.longest_win !== null)
      ? "Choose a pair to open its longest win."
      : "After `morris solve --distance`, a click on a pair opens its longest win.",
    tables.length < counts.length ** 2 && "? marks a table that is not solved yet.",
  ];
  say("stats-note", notes.filter(Boolean).join(" "));
}
