// Solving a puzzle. An answer never enters the record, so a puzzle always opens unsolved.

import { ask, seed } from "../api.js";
import { byId } from "../dom.js";
import { ROOT, blank, game } from "../outline.js";
import { drawPlayers, drawWords, invitation, lookOf } from "../view.js";
import { requirePlay } from "./play.js";

/** @import { Explorer } from "../explorer.js" */
/** @import { Scene } from "../view.js" */

/** No puzzle is asked to be deeper than this: such ones take long to find. */
const DEEPEST = 24;

const RESULTS = { win: "wins", draw: "only draws", loss: "loses" };

/** @type {(scene: Scene) => boolean} */
const isAnswered = ({ session, position }) => session.begun !== null && position.pending === 0;

/**
 * Looks for a puzzle, if possible a little deeper than the last.
 * @param {Explorer} explorer
 * @param {string} [fen] The puzzle's position, if it is known.
 * @param {import("../session.js").How} [how]
 */
export async function startPuzzle(explorer, fen, how) {
  requirePlay(explorer.rules);
  const last = explorer.last.puzzle?.mode;
  const least = last?.name === "puzzle" ? Math.min(last.puzzle ? last.puzzle.distance + 1 : last.least, DEEPEST) : 1;
  await explorer.start(await blank(fen), { mode: { name: "puzzle", puzzle: null, least } }, how);
}

/** @type {import("../explorer.js").Conduct<import("../session.js").Solving>} */
export const puzzle = {
  draw(explorer, { puzzle }) {
    const { scene } = explorer;
    const { position, session: { begun }, isHalted } = scene;
    const judgement = isAnswered(scene) ? scene.judgements.get(String(begun)) : undefined;
    if (!puzzle) drawWords(isHalted ? "No puzzle yet" : "Looking for a puzzle", "");
    else if (!isAnswered(scene)) drawWords(puzzle.task, invitation(scene));
    else if (!judgement) drawWords(isHalted ? "Your answer is not checked" : "Checking your answer", "");
    else if (judgement.mistake) drawWords("Wrong", `${begun} ${RESULTS[judgement.outcome]}. Take it back, or see why.`);
    else drawWords("Right", `${begun} is the one move that ${judgement.outcome === "win" ? "wins" : "saves the draw"}.`);
    drawPlayers(position);
    explorer.board.draw((point) => (puzzle ? lookOf(scene, point, !isAnswered(scene)) : { active: false }));
    byId("again").ariaDisabled = String(!begun);
    byId("why").ariaDisabled = String(!puzzle);
    byId("why").textContent = isAnswered(scene) ? "See why" : "Solution";
  },

  choose(explorer, { puzzle }, point, isRepeat) {
    if (puzzle && !isRepeat && !isAnswered(explorer.scene)) return explorer.pick(point, (begun) => explorer.change({ begun }));
  },

  async inquire(explorer, mode, signal) {
    const { scene } = explorer;
    const { outline, begun } = scene.session;
    if (!mode.puzzle) {
      const puzzle = await ask("puzzle", { fen: outline.fen, least: mode.least, seed: seed() }, signal);
      const found = await blank(puzzle.fen);
      const { showsStats } = scene.session;
      explorer.actOn(signal, () => explorer.start(found, { mode: { ...mode, puzzle }, showsStats }, "replaceState"));
    } else if (isAnswered(scene)) {
      scene.judgements.set(String(begun), await ask("judge", game(outline, ROOT, begun), signal));
      explorer.draw();
    }
  },

  controls: {
    again: (explorer) => explorer.change({ begun: null }),
    "next-puzzle": (explorer) => startPuzzle(explorer),
    async why(explorer) {
      const { outline, begun } = explorer.session;
      const answered = await ask("extend", game(outline, ROOT, isAnswered(explorer.scene) ? begun : null));
      const mistake = explorer.scene.judgements.get(String(begun))?.mistake ? answered.at : null;
      await explorer.start(answered.outline, { mode: { name: "analyse", mistake } });
    },
  },
};
