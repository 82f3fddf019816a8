// The game in hand, and the mode that decides what is done with it.

import { ask } from "./api.js";
import { remember } from "./archive.js";
import { Board } from "./board.js";
import { byId, complain, focusHeading } from "./dom.js";
import { drawEarlier } from "./earlier.js";
import { showBestLine } from "./lines.js";
import { analyse } from "./modes/analyse.js";
import { play } from "./modes/play.js";
import { puzzle } from "./modes/puzzle.js";
import { setup } from "./modes/setup.js";
import { ROOT, blank, end, game, path } from "./outline.js";
import { enqueue, track } from "./queue.js";
import { begin, forgetOwed, save } from "./session.js";
import { drawStats } from "./stats.js";
import { drawFrame, refusalAt, stepTo } from "./view.js";

/** @import { Outline, Rules } from "./api.js" */
/** @import { How, Mode, Session, Sessions } from "./session.js" */
/** @import { Scene } from "./view.js" */

/**
 * What a mode does. Each of these is called only while the page is in that mode.
 * @template {Mode} M
 * @typedef {object} Conduct
 * @property {(explorer: Explorer, mode: M) => void} draw
 * @property {(explorer: Explorer, mode: M, point: string, isRepeat: boolean) => Promise<void> | void} choose
 * @property {(explorer: Explorer, mode: M, signal: AbortSignal) => Promise<unknown> | void} inquire Asks the tables what the mode needs.
 * @property {Record<string, (explorer: Explorer, mode: M, value: string) => Promise<unknown> | void>} controls By the element's id.
 */

/** @typedef {(signal: AbortSignal) => Promise<unknown> | void} Asking */

export const MODES = /** @type {Record<Mode["name"], Conduct<Mode>>} */ (/** @type {unknown} */ ({ analyse, play, puzzle, setup }));

export class Explorer {
  /** Calls off what was asked about the last position. */
  #asking = new AbortController();
  /** How often the browser has gone to another entry. */
  #jumps = 0;
  /** @type {Set<Asking>} What has been asked about this position, and has no answer yet. */
  #unanswered = new Set();
  /** @type {Sessions} */
  last = {};

  /** @type {(rules: Rules) => Promise<Explorer>} It holds a new game, and has shown nothing yet. */
  static async open(rules) {
    const [outline, position] = await Promise.all([blank(), ask("board")]);
    const session = begin(rules.key, outline);
    return new Explorer({ rules, session, position, values: null, judgements: new Map(), selected: null, isHalted: false });
  }

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.rules = scene.rules;
    this.board = new Board(this.rules, (point, isRepeat) => this.act((mode) => MODES[mode.name].choose(this, mode, point, isRepeat)));
  }

  /** @returns {Session} */
  get session() {
    return this.scene.session;
  }

  /** @param {(mode: Mode) => Promise<unknown> | void} action It is dropped if another game has come before its turn. */
  act(action) {
    const { id } = this.session;
    enqueue(() => (id === this.session.id ? action(this.session.mode) : undefined));
  }

  /** @type {(signal: AbortSignal, action: () => Promise<unknown>) => void} Acts on an answer. A failure is offered again, like the question's own. */
  actOn(signal, action) {
    this.act(async () => {
      if (!signal.aborted) await action().catch((error) => this.#fail(error));
    });
  }

  /** @type {(session: Session, how?: How) => Promise<void>} One whose position cannot be had changes nothing. */
  async show(session, how = "replaceState") {
    const [{ outline, at, begun }, jumps] = [session, this.#jumps];
    const position = await ask("board", game(outline, at, begun));
    if (session.showsStats) await drawStats(this.rules, (fen) => enqueue(() => this.#showWin(fen)));
    // Back or Forward may have come meanwhile, and another game's entry must not be written over.
    if (jumps !== this.#jumps) return;
    const isOnLine = session.tip in outline.nodes && [ROOT, ...path(outline, session.tip)].includes(at);
    session.tip = end(outline, isOnLine ? session.tip : at);
    const judgements = session.id === this.session.id ? this.scene.judgements : new Map();
    remember(session, this.session);
    this.#keep(session, how);
    this.scene = { rules: this.rules, session, position, judgements, values: null, selected: null, isHalted: false };
    complain(null);
    const hadFocus = document.activeElement !== document.body;
    this.#asking.abort();
    this.#asking = new AbortController();
    this.#unanswered.clear();
    this.draw();
    const focus = document.activeElement;
    if (hadFocus && (focus === document.body || !focus?.getClientRects().length)) focusHeading();
    this.inquire(this.#needs);
    await drawEarlier(this);
  }

  /** @param {string} fen */
  async #showWin(fen) {
    await this.start(await blank(fen));
    showBestLine(this);
  }

  /** @type {Asking} */
  #needs = (signal) => MODES[this.session.mode.name].inquire(this, this.session.mode, signal);

  /** @type {(session: Session, how: How) => void} */
  #keep(session, how) {
    this.last[session.mode.name] = session;
    save(session, { ...this.last, [session.mode.name]: undefined }, how);
  }

  /** @param {Sessions} [last] What an entry of the history knows of the other modes. What the page knows is newer. */
  recall(last = {}) {
    for (const session of Object.values(last)) {
      if (session?.rules === this.rules.key) this.last[session.mode.name] ??= session;
    }
  }

  /** @type {(session: Session, how?: How) => Promise<void>} Shows a session again, in an entry of its own. */
  returnTo = (session, how) => this.start(session.outline, { ...session, showsStats: false }, how);

  /** @param {boolean} showsStats */
  async cover(showsStats) {
    if (showsStats !== this.session.showsStats) await this.start(this.session.outline, { ...this.session, showsStats });
  }

  /** @param {string} pgn A record that is not to be stored again, though a mode may still show it. */
  forget(pgn) {
    for (const session of Object.values(this.last)) {
      if (session.outline.pgn === pgn) session.deleted = pgn;
    }
    this.#keep(this.session, "replaceState");
  }

  /** @type {(changes: Partial<Session>) => Promise<void>} */
  change = (changes) => this.show({ ...this.session, ...changes });

  /** @type {(outline: Outline, more?: Partial<Session>, how?: How) => Promise<void>} Starts another game, in analysis unless `more` says otherwise. */
  start = (outline, more, how = "pushState") => this.show(begin(this.rules.key, outline, more), how);

  /** @param {Mode} mode A change that is on the screen already. */
  note(mode) {
    this.scene.session = { ...this.session, mode };
    this.#keep(this.session, "replaceState");
  }

  draw() {
    drawFrame(this.scene);
    MODES[this.session.mode.name].draw(this, this.session.mode);
  }

  /** @param {Asking} asking It ends when another position is shown. */
  inquire(asking) {
    this.#unanswered.add(asking);
    if (this.scene.isHalted) return this.retry();
    const { signal } = this.#asking;
    const run = async () => {
      await asking(signal);
      if (!signal.aborted) this.#unanswered.delete(asking);
    };
    track(run().catch((error) => signal.aborted || this.#fail(error)));
  }

  /** Asks again for all that failed or was stopped. */
  retry() {
    if (!this.scene.isHalted) return;
    this.scene.isHalted = false;
    complain(null);
    this.draw();
    if (document.activeElement === document.body || document.activeElement === byId("retry")) focusHeading();
    for (const asking of this.#unanswered.size > 0 ? [...this.#unanswered] : [this.#needs]) this.inquire(asking);
  }

  /** @param {Error} error */
  #fail(error) {
    this.halt();
    complain(error.message, { label: "Try again", act: () => enqueue(() => this.retry()) });
  }

  /** Stops asking the tables, and offers to try again. */
  halt() {
    this.#asking.abort();
    this.#asking = new AbortController();
    this.scene.isHalted = true;
    this.draw();
  }

  /** Calls off all that is under way, since the browser has gone to another entry. */
  leave() {
    this.#jumps += 1;
    this.#asking.abort();
    forgetOwed();
  }

  /**
   * A click on the board by the side to move: it makes a step, or picks up a stone.
   * @param {string} point
   * @param {(move: string) => Promise<void>} finish Gets the move once it is whole.
   */
  async pick(point, finish) {
    const { scene } = this;
    const step = stepTo(scene, point);
    if (step) return this.step(step.move, finish);
    complain(refusalAt(scene.position, point));
    scene.selected = point !== scene.selected && scene.position.steps.some(({ from }) => from === point) ? point : null;
    this.draw();
  }

  /** @type {(step: string, finish: (move: string) => Promise<void>) => Promise<void>} A move, or a part of one. */
  async step(step, finish) {
    const { outline, at, begun } = this.session;
    const move = (begun ?? "") + step;
    return (await ask("board", game(outline, at, move))).pending > 0 ? this.change({ begun: move }) : finish(move);
  }
}
