// Playing against the program, on a plain board. Values are shown only as a hint, on request.

import { ask, seed } from "../api.js";
import { byId, typed } from "../dom.js";
import { ROOT, game, path } from "../outline.js";
import { drawPlayers, drawWords, invitation, lookOf, stepsAt } from "../view.js";

/** @import { Game, Judgement, Position, Rules, Side } from "../api.js" */
/** @import { Scene } from "../view.js" */
/** @import { Explorer } from "../explorer.js" */
/** @import { How, Playing } from "../session.js" */

/** @type {Playing} */
const USUAL = { name: "play", side: "white", level: 3 };
/** The limit is mentioned once it is so many plies away. */
const NEAR_LIMIT = 20;

/** @type {(side: Side) => Side} */
const other = (side) => (side === "white" ? "black" : "white");

/** @param {Rules} rules */
export function requirePlay({ distances_advice }) {
  if (distances_advice) throw new Error(`This page only analyses. To play, it needs distances; ${distances_advice}.`);
}

/** @type {(mode: Playing) => number[]} The levels that have moved. A game that does not list them has had only one. */
const metIn = ({ level, met }) => met ?? [level];

/** @type {(mode: Playing) => string} The program's name, with every level that has moved. */
function opponent(mode) {
  const met = metIn(mode);
  return met.length > 1 ? `morris, levels ${new Intl.ListFormat("en").format(met.map(String))}` : `morris, level ${met[0] ?? mode.level}`;
}

/** A played game has one line, so its record is made anew from that. */
const recordOf = (/** @type {Game} */ line, /** @type {Playing} */ mode) =>
  ask("extend", { ...line, [mode.side]: "Player", [other(mode.side)]: opponent(mode) });

/** @type {(explorer: Explorer, line: Game, mode: Playing) => Promise<void>} */
const become = async (explorer, line, mode) => explorer.change({ ...(await recordOf(line, mode)), begun: null, mode });

/** @type {(explorer: Explorer, mode: Playing) => (move: string) => Promise<void>} */
const adding = (explorer, mode) => (move) => become(explorer, game(explorer.session.outline, explorer.session.at, move), mode);

/**
 * Starts a game. What is not chosen is as in the last one.
 * @param {Explorer} explorer
 * @param {Partial<Playing>} [choices]
 * @param {Game & { begun?: string | null }} [from]
 * @param {How} [how]
 */
export async function startGame(explorer, choices, { begun = null, ...line } = { fen: null, moves: "" }, how) {
  requirePlay(explorer.rules);
  const mode = /** @type {Playing} */ ({ ...USUAL, ...explorer.last.play?.mode, met: [], allowed: null, ...choices });
  const { outline, at } = await recordOf(line, mode);
  await explorer.start(outline, { at, begun, mode }, how);
}

/** @param {Explorer} explorer The user takes the side that is to move. */
export function playFromHere(explorer) {
  const { session: { outline, at, begun }, position } = explorer.scene;
  return startGame(explorer, { side: position.turn }, { ...game(outline, at), begun });
}

/** @type {(position: Position) => string} What the program has just done. */
function news({ last, pending }) {
  if (!last?.to || pending > 0) return "";
  const takes = last.takes.length > 0 ? ` and took ${last.takes.join(" and ")}` : "";
  return `morris ${last.from ? `moved ${last.from} to` : "placed on"} ${last.to}${takes}. `;
}

/** @type {(explorer: Explorer, side: Side) => number | null} How many moves are left once the user's last is taken back. */
function movesBeforeOwn({ scene: { session: { outline, at, begun }, position } }, side) {
  const moves = path(outline, at).length - (begun ? 0 : position.turn === side ? 2 : 1);
  return moves >= 0 ? moves : null;
}

/** @type {(scene: Scene, mode: Playing) => boolean} Whether the user has just moved, and wants to hear if that was a mistake. */
const isWatched = ({ session: { at, begun }, position }, { side, warns, allowed }) =>
  Boolean(warns) && position.turn !== side && !position.ending && at !== ROOT && !begun && at !== allowed;

/** @type {(scene: Scene, mode: Playing) => Judgement | undefined} Such a mistake, for which the program waits. */
function slipIn(scene, mode) {
  const judgement = isWatched(scene, mode) ? scene.judgements.get(scene.session.at) : undefined;
  return judgement?.mistake ? judgement : undefined;
}

/** @type {(slip: Judgement) => string} */
const warning = ({ move, outcome }) => (outcome === "loss" ? `${move} loses against perfect play` : `${move} gives the win away`);

/** @type {import("../explorer.js").Conduct<Playing>} */
export const play = {
  draw(explorer, mode) {
    const { side, level } = mode;
    const { scene } = explorer;
    const { position, values } = scene;
    const best = (values?.steps ?? []).filter((step) => step.best).map(({ move }) => move);
    const isHinted = (/** @type {string} */ point) => stepsAt(scene, point).some(({ move }) => best.includes(move));
    const hint = scene.rules.points.some(isHinted) ? values?.hint : null;
    const reply = metIn(mode).length > 0 ? news(position) : "";
    const isOpen = position.turn === side && !position.ending;
    const slip = slipIn(scene, mode);
    const left = (position.limit ?? Infinity) - position.counter;
    const limit = left <= NEAR_LIMIT ? ` A draw comes after ${left} more turns without a capture.` : "";
    if (position.ending) drawWords(position.winner ? (position.winner === side ? "You win" : "morris wins") : "A draw", `${position.ending}.`);
    else if (slip) drawWords(warning(slip), "Take it back, or play on.");
    else if (!isOpen) drawWords(scene.isHalted ? "morris could not move" : "morris is thinking", "");
    else drawWords("Your turn", hint ?? reply + invitation(scene) + limit);
    drawPlayers(position, { [side]: "You", [other(side)]: "morris" });
    explorer.board.draw((point) => ({ ...lookOf(scene, point, isOpen), isHinted: isHinted(point) }));
    byId("hint").hidden = Boolean(position.ending || slip);
    byId("review").hidden = !position.ending;
    byId("play-anyway").hidden = !slip;
    typed("warns", HTMLInputElement).checked = Boolean(mode.warns);
    byId("hint").ariaDisabled = String(!isOpen);
    byId("take-back").ariaDisabled = String(movesBeforeOwn(explorer, side) === null);
    typed("level", HTMLSelectElement).value = String(level);
    typed("side", HTMLSelectElement).value = side;
  },

  choose(explorer, mode, point, isRepeat) {
    if (!isRepeat && explorer.scene.position.turn === mode.side) return explorer.pick(point, adding(explorer, mode));
  },

  async inquire(explorer, mode, signal) {
    const { scene } = explorer;
    const { session: { outline, at, begun }, position } = scene;
    if (position.ending || position.turn === mode.side) return;
    if (isWatched(scene, mode)) {
      scene.judgements.set(at, await ask("judge", game(outline, at), signal));
      if (slipIn(scene, mode)) return explorer.draw();
    }
    const { move } = await ask("reply", { ...game(outline, at, begun), level: mode.level, seed: seed() }, signal);
    const met = [...new Set([...metIn(mode), mode.level])];
    if (move) explorer.actOn(signal, () => explorer.step(move, adding(explorer, { ...mode, met })));
  },

  controls: {
    hint(explorer) {
      const { scene } = explorer;
      const { outline, at, begun } = scene.session;
      explorer.inquire(async (signal) => {
        scene.values = await ask("values", game(outline, at, begun), signal);
        explorer.draw();
      });
    },
    "take-back"(explorer, mode) {
      const [{ outline, at }, moves] = [explorer.session, movesBeforeOwn(explorer, mode.side)];
      if (moves === null) return;
      const line = game(outline, path(outline, at)[moves - 1] ?? "");
      // A finished game stays among the earlier ones.
      return explorer.scene.position.ending ? startGame(explorer, mode, line) : become(explorer, line, mode);
    },
    "play-anyway": (explorer, mode) => explorer.change({ mode: { ...mode, allowed: explorer.session.at } }),
    warns: (explorer, mode) => explorer.change({ mode: { ...mode, warns: !mode.warns } }),
    restart: (explorer) => startGame(explorer),
    level: (explorer, mode, level) => explorer.change({ mode: { ...mode, met: metIn(mode), level: Number(level) } }),
    side: (explorer, _, side) => startGame(explorer, { side: /** @type {Side} */ (side) }),
  },
};
