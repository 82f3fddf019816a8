// Lines of best play. Each goes into the record, where it is stepped through and saved like any other.

import { ask } from "./api.js";
import { game } from "./outline.js";
import { ANALYSING } from "./session.js";
import { keepBoardInView } from "./view.js";

/** @import { Explorer } from "./explorer.js" */

/**
 * Shows the start of a line, so that stepping forward follows it.
 * @param {Explorer} explorer
 * @param {string} at The node that it starts from.
 * @param {string} moves
 */
export async function showLine(explorer, at, moves) {
  const { outline } = explorer.session;
  const extended = await ask("extend", { ...game(outline, at, moves), text: outline.pgn });
  await explorer.change({ outline: extended.outline, at, tip: extended.at, begun: null, mode: ANALYSING });
  keepBoardInView();
}

/** @param {Explorer} explorer From the position that is shown. */
export function showBestLine(explorer) {
  const { outline, at, begun } = explorer.session;
  explorer.inquire(async (signal) => {
    const { moves } = await ask("line", game(outline, at, begun), signal);
    // After a begun move, the line starts with the capture that it lacks.
    if (moves.length > 0) explorer.actOn(signal, () => showLine(explorer, at, (begun ?? "") + moves.join(" ")));
  });
}
