// Games on their way in and out: pasted text, addresses, PGN and the archive.

import { ask } from "./api.js";
import { complain, make, typed } from "./dom.js";
import { startGame } from "./modes/play.js";
import { startPuzzle } from "./modes/puzzle.js";
import { ROOT, end, game, isBlank, path, size } from "./outline.js";
import { enqueue } from "./queue.js";
import { revealBoard } from "./view.js";

/** @import { Explorer } from "./explorer.js" */

/**
 * Starts the game that was read, at the move that it names or else at its end.
 * @param {Explorer} explorer
 * @param {import("./api.js").Read} read
 * @param {import("./session.js").How} [how]
 */
export function adopt(explorer, { outline, begun, at }, how) {
  const tip = end(outline, ROOT);
  const shown = at === null ? undefined : [ROOT, ...path(outline, tip)][at];
  return explorer.start(outline, { at: shown ?? tip, tip, begun: shown === undefined ? begun : null }, how);
}

/**
 * Starts the game of an address, in the mode that this names.
 * @param {Explorer} explorer
 * @param {import("./api.js").Read} read
 * @param {URLSearchParams} query
 * @param {import("./session.js").How} [how]
 */
export async function follow(explorer, read, query, how) {
  const { outline, begun } = read;
  const half = query.get("begun");
  // A move that lacks its capture, in the middle of a game. Anything else in its place is passed over.
  if (half && !read.fault) return adopt(explorer, read, how).then(() => explorer.step(half, async () => {}));
  if (explorer.rules.distances_advice || read.fault) return adopt(explorer, read, how);
  if (query.has("puzzle")) return startPuzzle(explorer, outline.fen ?? undefined, how);
  const side = query.get("play");
  if (side !== "white" && side !== "black") return adopt(explorer, read, how);
  const level = Number(query.get("level"));
  const isLevel = Number.isInteger(level) && level >= 1 && level <= 10;
  const opponent = isLevel ? { level, met: size(outline) > 0 ? [level] : [] } : {};
  return startGame(explorer, { side, ...opponent }, { ...game(outline, end(outline, ROOT)), begun }, how);
}

/** @type {(explorer: Explorer, anyVariant?: boolean) => Promise<void>} */
export async function paste(explorer, anyVariant = false) {
  const text = typed("pasted", HTMLTextAreaElement).value;
  const read = await ask("read", { text, any_variant: anyVariant });
  const query = new URLSearchParams(text.trim().match(/^[^\s?]*\?(\S*)$/)?.[1]);
  const load = async () => {
    await follow(explorer, read, query);
    revealBoard();
    if (read.games > 1) complain(`This is the first of ${read.games} games.`);
  };
  if (!read.fault && isBlank(read.outline) && !query.has("play")) {
    return complain("That has no move, and no position but the empty board, so your game is kept.");
  }
  if (!read.fault) return load();
  if (read.waivable) return complain(read.fault, { label: "Read it under these rules", act: () => enqueue(() => paste(explorer, true)) });
  complain(read.fault, size(read.outline) > 0 ? { label: "Load the part before it", act: () => enqueue(load) } : undefined);
}

/** @param {Explorer} explorer */
export async function copy(explorer) {
  const { pgn } = explorer.session.outline;
  try {
    await navigator.clipboard.writeText(pgn);
    complain("The game is copied, as PGN.");
  } catch {
    // Browsers give the clipboard only to secure pages.
    const box = typed("pasted", HTMLTextAreaElement);
    box.value = pgn;
    box.focus();
    box.select();
    complain("The browser keeps its clipboard to itself here. The game is selected in the box: copy it from there.");
  }
}

/** @param {Explorer} explorer */
export function download(explorer) {
  const { pgn } = explorer.session.outline;
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  Object.assign(make("a", ""), { href, download: "game.pgn" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
