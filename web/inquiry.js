// Asking the tables about the game in hand. Answers are drawn as they arrive.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { drawMoves } from "./moves.js";
import { ROOT, game, path } from "./outline.js";
import { track } from "./queue.js";
import { isSecret } from "./view.js";

/** @import { Scene } from "./view.js" */

/** The list of moves waits so many milliseconds for its traps, to be drawn once and in order. */
const GRACE = 40;
/** While a game is being judged, its list is drawn again after so many milliseconds. */
const REDRAW = 250;

/**
 * Gives a scene its values, and lists its moves.
 * @param {Scene} scene
 * @param {{ valued: () => void, play: (step: string) => void }} on
 * @param {AbortSignal} signal
 */
export async function valueMoves(scene, on, signal) {
  const { outline, at, begun } = scene.session;
  const asked = game(outline, at, begun);
  let isNew = true;
  const list = () => {
    if (signal.aborted) return;
    drawMoves(scene, isNew, on.play);
    byId("moves").ariaBusy = String((isNew = false));
  };
  byId("moves").ariaBusy = "true";
  if (scene.position.ending || isSecret(scene)) return list();

  scene.values = await ask("values", asked, signal).catch((error) => {
    list();
    throw error;
  });
  if (signal.aborted) return;
  on.valued();
  if (scene.isThinking) return list();
  // Counting the traps also reads what the next position needs, while the user thinks.
  const traps = ask("traps", asked, signal).then((found) => (scene.values = found));
  track(traps.then(list), signal);
  await Promise.race([traps.catch(() => {}), new Promise((done) => setTimeout(done, GRACE))]);
  if (isNew) list();
}

/**
 * Judges every move that has no judgement yet, the nearest first.
 * @param {Scene} scene
 * @param {() => void} redraw
 * @param {AbortSignal} signal
 */
export async function judgeMoves({ session: { outline, at, tip }, judgements }, redraw, signal) {
  let [drawnAt, drawn] = [performance.now(), judgements.size];
  for (const id of new Set([at, ...path(outline, tip), ...Object.keys(outline.nodes)])) {
    if (id === ROOT || judgements.has(id)) continue;
    // Where the tables end or cannot be had, the position's own values say so.
    const judgement = await ask("judge", game(outline, id), signal).catch(() => null);
    if (signal.aborted) return;
    if (!judgement) break;
    judgements.set(id, judgement);
    if (performance.now() < drawnAt + REDRAW) continue;
    redraw();
    [drawnAt, drawn] = [performance.now(), judgements.size];
  }
  if (judgements.size > drawn) redraw();
}
