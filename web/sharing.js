// Games on their way in and out: pasted text, addresses, PGN and the archive.

import * as api from "./api.js";
import { earlier } from "./archive.js";
import { byId, complain, counted, make, onPress, typed } from "./dom.js";
import { enqueue } from "./explorer.js";
import { ROOT, end, game, names, path } from "./tree.js";

/** @import { Explorer } from "./explorer.js" */

/**
 * Starts the game that was read, at the move that it names or else at its end.
 * @param {Explorer} explorer
 * @param {api.Read} read
 * @param {"pushState" | "replaceState"} [how]
 */
export function adopt(explorer, { tree, begun, at }, how) {
  const tip = end(tree, ROOT);
  const shown = at === null ? undefined : [ROOT, ...path(tree, tip)][at];
  return explorer.start(tree, { at: shown ?? tip, tip, begun: shown === undefined ? begun : null }, how);
}

/** @param {Explorer} explorer */
export async function paste(explorer) {
  const read = await api.read(typed("pasted", HTMLTextAreaElement).value);
  const load = async () => {
    await adopt(explorer, read);
    if (read.games > 1) complain(`This is the first of ${read.games} games.`);
  };
  if (!read.fault) return load();
  const moves = path(read.tree, end(read.tree, ROOT)).length;
  complain(read.fault, moves > 0 ? { label: "Load the part before it", act: () => enqueue(load) } : undefined);
}

/** @param {Explorer} explorer */
export async function copy(explorer) {
  const { pgn } = await api.write(explorer.session.tree);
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
export async function download(explorer) {
  const { pgn } = await api.write(explorer.session.tree);
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  Object.assign(make("a", ""), { href, download: "game.pgn" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Explorer} explorer */
export function drawArchive(explorer) {
  const items = earlier(explorer.session).map(({ time, tree }) => {
    const tip = end(tree, ROOT);
    const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const title = names(tree) || game(tree, tip).moves || "A position";
    const button = make("button", "", make("span", "", title), make("small", "", `${counted(tree.nodes.length - 1, "move")}, ${when}`));
    onPress(button, () => {
      typed("archive", HTMLDetailsElement).open = false;
      byId("archive").querySelector("summary")?.focus();
      enqueue(() => explorer.start(tree, { at: tip, tip, program: "" }));
    });
    return make("li", "", button);
  });
  byId("earlier").replaceChildren(...(items.length > 0 ? items : [make("li", "quiet", "None yet.")]));
}
