// The game in hand, and what each action does to it.

import { ask, seed } from "./api.js";
import { Board } from "./board.js";
import { capitalised, complain, focusHeading } from "./dom.js";
import { drawHistory } from "./history.js";
import { judgeMoves, valueMoves } from "./inquiry.js";
import { ROOT, blank, end, game, path } from "./outline.js";
import { enqueue, track } from "./queue.js";
import { begin, save } from "./session.js";
import { Setup } from "./setup.js";
import { drawStats } from "./stats.js";
import { drawControls, drawPosition, drawVerdict, isProgramsTurn, lookOf, stepTo } from "./view.js";

/** @import { Outline, Rules } from "./api.js" */
/** @import { Session } from "./session.js" */
/** @import { Scene } from "./view.js" */

export class Explorer {
  /** Calls off what was asked about the last position. */
  #asking = new AbortController();

  /** @type {(rules: Rules) => Promise<Explorer>} It holds a new game, and has shown nothing yet. */
  static async open(rules) {
    const [outline, position] = await Promise.all([blank(), ask("board")]);
    const session = begin(rules.key, outline);
    return new Explorer({ rules, session, position, values: null, judgements: new Map(), selected: null, isThinking: false });
  }

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.rules = scene.rules;
    this.board = new Board(this.rules, (point, isRepeat) => enqueue(() => this.#choose(point, isRepeat)));
    this.setup = new Setup(this.rules, this.board);
  }

  /** @returns {Session} */
  get session() {
    return this.scene.session;
  }

  /**
   * Shows a session. One whose position cannot be had changes nothing.
   * @param {Session} session
   * @param {{ how?: "pushState" | "replaceState", replies?: boolean }} [options]
   */
  async show(session, { how, replies } = {}) {
    const [{ outline, at, begun }, entry] = [session, history.state?.id];
    const position = await ask("board", game(outline, at, begun));
    if (session.tab === "stats") await drawStats(this.rules, (fen) => enqueue(async () => this.start(await blank(fen))));
    // Back or Forward may have come meanwhile, and another game's entry must not be written over.
    if (history.state?.id !== entry || (!how && entry !== session.id)) return;
    const isOnLine = session.tip in outline.nodes && [ROOT, ...path(outline, session.tip)].includes(at);
    session.tip = end(outline, isOnLine ? session.tip : at);
    const judgements = session.id === this.session.id ? this.scene.judgements : new Map();
    const scene = (this.scene = { ...this.scene, session, position, judgements, values: null, selected: null });
    // The program never passes over moves that are already there, unless it is told to.
    scene.isThinking = isProgramsTurn(scene) && (replies ?? outline.nodes[at].children.length === 0);
    save(session, how);
    complain(null);
    this.#draw();
    this.#inquire();
  }

  /** @type {(changes: Partial<Session>, replies?: boolean) => Promise<void>} */
  change = (changes, replies) => this.show({ ...this.session, ...changes }, { replies });

  /**
   * Starts another game, as a new entry in the browser's history.
   * @param {Outline} outline
   * @param {Partial<Session>} [more]
   * @param {"pushState" | "replaceState"} [how]
   */
  start(outline, more, how = "pushState") {
    const { program, level } = this.session;
    return this.show(begin(this.rules.key, outline, { program, level, ...more }), { how });
  }

  /** Calls off what is being asked, since the browser has gone to another entry. */
  leave() {
    this.#asking.abort();
  }

  /** @type {(at: string) => Promise<void>} */
  goTo = (at) => this.change({ at, begun: null, mistake: null });

  /** Steps back to a turn of the user's. */
  back() {
    const { outline, at, begun } = this.session;
    const earlier = [ROOT, ...path(outline, at)].slice(0, begun ? undefined : -1).reverse();
    return this.goTo(earlier.find((id) => this.#isUsersTurn(id)) ?? at);
  }

  /** Steps forward to a turn of the user's, or to the end. */
  forward() {
    const { outline, at, tip } = this.session;
    const later = path(outline, tip).slice(path(outline, at).length);
    return this.goTo(later.find((id) => this.#isUsersTurn(id)) ?? tip);
  }

  /** @type {(id: string) => boolean} */
  #isUsersTurn(id) {
    const { outline, program } = this.session;
    return !program || (path(outline, id).length % 2 === 0) !== (this.scene.position.first_turn === program);
  }

  /** @param {string} id A move of the game. For a mistake, the position before it is shown. */
  #visit(id) {
    const { outline, tip } = this.session;
    if (!this.scene.judgements.get(id)?.mistake) return this.goTo(id);
    return this.change({ at: outline.nodes[id].parent, tip: path(outline, tip).includes(id) ? tip : id, begun: null, mistake: id });
  }

  /** @param {string} step A move, or a part of one. */
  async #play(step) {
    const { outline, at, begun } = this.session;
    const move = (begun ?? "") + step;
    const line = game(outline, at, move);
    if ((await ask("board", line)).pending > 0) return this.change({ begun: move, mistake: null });
    return this.change({ ...(await ask("extend", { ...line, text: outline.pgn })), begun: null, mistake: null }, true);
  }

  /** @type {(step: string) => Promise<void> | void} */
  #playByHand(step) {
    if (!isProgramsTurn(this.scene)) return this.#play(step);
    complain(`The program plays ${capitalised(this.session.program)}. To move that side yourself, choose Neither.`);
  }

  /**
   * @param {string} point
   * @param {boolean} isRepeat Whether it is the second half of a double click.
   */
  #choose(point, isRepeat) {
    if (this.setup.isOpen) return this.setup.cycle(point);
    if (isRepeat) return;
    const { scene } = this;
    const [step, refusal] = [stepTo(scene, point), scene.position.protected[point]];
    if (step || isProgramsTurn(scene)) return this.#playByHand(step?.move ?? "");
    complain(refusal ? `${refusal}.` : null);
    scene.selected = point !== scene.selected && scene.position.steps.some(({ from }) => from === point) ? point : null;
    this.#drawValues();
  }

  /** Asks for the values first, and then for the program's move and the judgements. */
  #inquire() {
    this.#asking.abort();
    const [{ signal }, scene] = [(this.#asking = new AbortController()), this.scene];
    const valued = () => {
      if (scene.values?.problem) complain(scene.values.problem);
      this.#drawValues();
    };
    /** @type {(step: string) => void} */
    const play = (step) => enqueue(() => (signal.aborted ? undefined : this.#playByHand(step)));
    const values = track(valueMoves(scene, { valued, play }, signal), signal);
    if (scene.isThinking) track(values.then(() => this.#reply(scene, signal)), signal);
    track(values.then(() => judgeMoves(scene, () => this.#drawHistory(), signal)), signal);
  }

  /** @type {(scene: Scene, signal: AbortSignal) => Promise<void>} */
  async #reply(scene, signal) {
    const { outline, at, begun, level } = scene.session;
    const { move } = await ask("reply", { ...game(outline, at, begun), level, seed: seed() }, signal).finally(() => {
      scene.isThinking = false;
      if (!signal.aborted) drawVerdict(scene);
    });
    if (move) enqueue(() => (signal.aborted ? undefined : this.#play(move)));
  }

  #draw() {
    const hadFocus = document.activeElement !== document.body;
    this.setup.isOpen = false;
    drawControls(this.scene);
    drawPosition(this.scene.position);
    this.#drawValues();
    this.#drawHistory();
    const focus = document.activeElement;
    if (hadFocus && (focus === document.body || !focus?.getClientRects().length)) focusHeading();
  }

  #drawValues() {
    drawVerdict(this.scene);
    if (!this.setup.isOpen) this.board.draw((point) => lookOf(this.scene, point));
  }

  #drawHistory() {
    const shown = this.session.id;
    drawHistory(this.scene, (id) => enqueue(() => (shown === this.session.id ? this.#visit(id) : undefined)));
  }
}
