// Analysing: the user moves both sides, and sees every value. The program never moves here.

import { ask } from "../api.js";
import { byId, complain, typed } from "../dom.js";
import { drawHistory, nextMistake } from "../history.js";
import { showBestLine, showLine } from "../lines.js";
import { drawMoves } from "../moves.js";
import { ROOT, blank, game, path } from "../outline.js";
import { ANALYSING } from "../session.js";
import { paste } from "../sharing.js";
import { counterOf, drawPlayers, drawWords, invitation, keepBoardInView, lookOf, stepsAt } from "../view.js";
import { playFromHere } from "./play.js";

/** @import { Explorer } from "../explorer.js" */

/** The list of moves waits so many milliseconds for its values and its traps, to be drawn once and in order. */
const GRACE = 60;
/** While a game is being judged, its list is drawn again after so many milliseconds. */
const REDRAW = 250;

/** @type {(explorer: Explorer) => (move: string) => Promise<void>} Adds a move to the record. */
const adding = (explorer) => async (move) => {
  const { outline, at } = explorer.session;
  return explorer.change({ ...(await ask("extend", { ...game(outline, at, move), text: outline.pgn })), begun: null, mode: ANALYSING });
};

/** @type {(explorer: Explorer, at: string) => Promise<void>} */
const goTo = (explorer, at) => explorer.change({ at, begun: null, mode: ANALYSING });

/** @type {(explorer: Explorer, id: string | undefined) => Promise<void> | void} For a mistake, the position before it is shown. */
function visit(explorer, id) {
  const { outline, tip } = explorer.session;
  if (id === undefined) return;
  if (!explorer.scene.judgements.get(id)?.mistake) return goTo(explorer, id);
  const place = { at: outline.nodes[id].parent, tip: path(outline, tip).includes(id) ? tip : id, begun: null };
  return explorer.change({ ...place, mode: { name: "analyse", mistake: id } });
}

/** @type {(explorer: Explorer, mistake: string | null) => void} */
const drawRecord = (explorer, mistake) => drawHistory(explorer.scene, mistake, (id) => explorer.act(() => visit(explorer, id)));

/** @type {(explorer: Explorer, mistake: string | null) => void} */
function drawList(explorer, mistake) {
  const { scene } = explorer;
  drawMoves(scene, mistake, (step) => explorer.act(() => (scene === explorer.scene ? explorer.step(step, adding(explorer)) : undefined)));
  const draws = scene.values?.steps.filter(({ outcome }) => outcome === "draw") ?? [];
  byId("traps").ariaDisabled = String(draws.length === 0 || draws.some(({ replies }) => replies !== undefined));
}

/** @type {(explorer: Explorer, topic: "values" | "traps", signal: AbortSignal) => Promise<void>} */
async function value(explorer, topic, signal) {
  const { scene } = explorer;
  const { outline, at, begun } = scene.session;
  scene.values = await ask(topic, game(outline, at, begun), signal);
  signal.throwIfAborted();
  if (scene.values.problem) complain(scene.values.problem);
  explorer.draw();
}

/** @type {(explorer: Explorer, mistake: string | null, signal: AbortSignal) => Promise<void>} Judges every move that has no judgement yet, the nearest first. */
async function judge(explorer, mistake, signal) {
  const { session: { outline, at, tip }, judgements } = explorer.scene;
  let [drawnAt, drawn] = [performance.now(), judgements.size];
  for (const id of new Set([at, ...path(outline, tip), ...Object.keys(outline.nodes)])) {
    if (id === ROOT || judgements.has(id)) continue;
    judgements.set(id, await ask("judge", game(outline, id), signal));
    signal.throwIfAborted();
    if (performance.now() < drawnAt + REDRAW) continue;
    drawRecord(explorer, mistake);
    [drawnAt, drawn] = [performance.now(), judgements.size];
  }
  if (judgements.size > drawn) drawRecord(explorer, mistake);
}

/** @type {import("../explorer.js").Conduct<import("../session.js").Analysing>} */
export const analyse = {
  draw(explorer, { mistake }) {
    const { scene } = explorer;
    const { position, values, session: { at, tip, begun } } = scene;
    const isBlind = scene.rules.distances_advice && values?.steps[0]?.outcome === "win" && position.steps.some(({ from }) => from);
    const warning = "These tables have no distances: every ▲ keeps the win, but following them may go round for ever.";
    // On a phone, the list of moves that explains a mistake is far below the board.
    const reason = mistake && !scene.selected ? scene.judgements.get(mistake)?.reasons[0] : undefined;
    const prompt = reason ?? (isBlind ? warning : invitation(scene));
    drawWords(position.ending ?? values?.verdict ?? `${position.turn === "white" ? "White" : "Black"} to move`, prompt);
    drawPlayers(position);
    explorer.board.draw((point) => {
      const steps = stepsAt(scene, point);
      return { ...lookOf(scene, point, true), value: values?.steps.find(({ move }) => steps.some((own) => own.move === move)) };
    });
    byId("counter").textContent = counterOf(position);
    typed("fen", HTMLInputElement).value = position.fen;
    for (const id of ["first", "back"]) byId(id).ariaDisabled = String(at === ROOT && !begun);
    for (const id of ["forward", "last"]) byId(id).ariaDisabled = String(at === tip);
    byId("play-on").ariaDisabled = String(Boolean(position.ending));
    const isDecided = (values?.steps[0]?.outcome ?? "draw") !== "draw";
    byId("best-line").ariaDisabled = String(!isDecided || Boolean(scene.rules.distances_advice));
    drawRecord(explorer, mistake);
  },

  choose: (explorer, _, point, isRepeat) => (isRepeat ? undefined : explorer.pick(point, adding(explorer))),

  async inquire(explorer, { mistake }, signal) {
    const { scene } = explorer;
    const list = () => scene === explorer.scene && drawList(explorer, mistake);
    byId("moves").ariaBusy = "true";
    const timer = setTimeout(list, GRACE);
    try {
      if (!scene.position.ending) await value(explorer, "values", signal);
      // In a pack the traps take a hundred times the reading, so there they are counted on request.
      if (!scene.position.ending && !scene.rules.is_pack) await value(explorer, "traps", signal);
    } finally {
      clearTimeout(timer);
      list();
    }
    await judge(explorer, mistake, signal);
  },

  controls: {
    first: (explorer) => goTo(explorer, ROOT),
    back(explorer) {
      const { outline, at, begun } = explorer.session;
      return goTo(explorer, begun ? at : outline.nodes[at].parent);
    },
    forward(explorer) {
      const { outline, at, tip } = explorer.session;
      return goTo(explorer, path(outline, tip)[path(outline, at).length] ?? tip);
    },
    last: (explorer) => goTo(explorer, explorer.session.tip),
    new: async (explorer) => explorer.start(await blank()),
    "play-on": playFromHere,
    async "next-mistake"(explorer, { mistake }) {
      await visit(explorer, nextMistake(explorer.scene, mistake));
      keepBoardInView();
    },
    "best-line": showBestLine,
    punishment(explorer, { mistake }) {
      const id = mistake ?? explorer.session.at;
      return showLine(explorer, id, explorer.scene.judgements.get(id)?.punishment.join(" ") ?? "");
    },
    "missed-win"(explorer, { mistake }) {
      const id = mistake ?? explorer.session.at;
      const { parent } = explorer.session.outline.nodes[id];
      return showLine(explorer, parent, explorer.scene.judgements.get(id)?.missed_win.join(" ") ?? "");
    },
    traps: (explorer, { mistake }) => explorer.inquire((signal) => value(explorer, "traps", signal).then(() => drawList(explorer, mistake))),
    load: (explorer) => paste(explorer),
  },
};
