// The list of earlier games.

import { ask } from "./api.js";
import { games, hasUnsaved, put, remove } from "./archive.js";
import { byId, complain, counted, make, onPress, typed } from "./dom.js";
import { enqueue } from "./queue.js";

/** @import { Entry } from "./archive.js" */
/** @import { Explorer } from "./explorer.js" */

/** Whether the user knows that games are not being stored. */
let isWarned = false;

/** @type {(explorer: Explorer, key: string, entry: Entry) => Promise<void>} */
async function reopen(explorer, key, { pgn, fen, line, mode }) {
  const { outline, at } = await ask("extend", { text: pgn, fen, moves: line });
  await explorer.start(outline, { at, tip: at, mode, entry: key });
  byId("board").scrollIntoView({ block: "nearest" });
}

/** @type {(explorer: Explorer, key: string, entry: Entry) => HTMLElement} */
function item(explorer, key, entry) {
  const when = new Date(entry.time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const lines = [entry.title, entry.main ?? entry.line].filter(Boolean).map((text) => make("span", "", text));
  const open = make("button", "game", ...lines, make("small", "", `${counted(entry.moves, "move")}, ${when}`));
  onPress(open, () => {
    typed("archive", HTMLDetailsElement).open = false;
    byId("archive").querySelector("summary")?.focus({ preventScroll: true });
    enqueue(() => reopen(explorer, key, entry));
  });
  const drop = make("button", "", "Delete");
  const redraw = () => enqueue(() => drawEarlier(explorer));
  onPress(drop, () => {
    remove(key);
    explorer.forget(entry.pgn);
    byId("archive").querySelector("summary")?.focus({ preventScroll: true });
    complain("The game is deleted.", { label: "Undo", act: () => (put(key, entry), complain(null), redraw()) });
    redraw();
  });
  return make("li", "", open, drop);
}

/** @param {Explorer} explorer */
export async function drawEarlier(explorer) {
  if (typed("archive", HTMLDetailsElement).open) {
    const items = (await games(explorer.rules)).map(([key, entry]) => item(explorer, key, entry));
    byId("earlier").replaceChildren(...(items.length > 0 ? items : [make("li", "quiet", "None yet.")]));
  }
  byId("unsaved").hidden = !hasUnsaved();
  // The next move takes any message away, so this one comes back until it has been read.
  if (hasUnsaved() && !isWarned) complain(byId("unsaved").textContent, { label: "I have read this", act: () => ((isWarned = true), complain(null)) });
}
