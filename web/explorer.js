// The game in hand: what each action does to it, and asking for what is shown about it.

import * as api from "./api.js";
import { Board } from "./board.js";
import { byId, capitalised, complain, focusHeading, typed, withCode } from "./dom.js";
import { drawHistory } from "./history.js";
import { drawMoves, drawPosition, invitation } from "./moves.js";
import { begin, save } from "./session.js";
import { Setup } from "./setup.js";
import { drawStats } from "./stats.js";
import { ROOT, children, end, follow, game, path, planted } from "./tree.js";

/** @import { Session } from "./session.js" */
/** @import { Tree } from "./tree.js" */

/** The list of moves waits so many milliseconds for its traps, to be drawn once and in order. */
const GRACE = 40;
/** While a game is being judged, its list is drawn again after so many milliseconds. */
const REDRAW = 250;

let queue = Promise.resolve();
let waiting = 0;

/**
 * Marks the page as busy until some work ends, and shows its failure unless it was called off.
 * @param {Promise<unknown>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
async function track(work, signal) {
  document.body.ariaBusy = String(++waiting > 0);
  await work.catch((error) => signal?.aborted || complain(error.message));
  document.body.ariaBusy = String(--waiting > 0);
}

/**
 * Runs actions one after another, so that each sees the position that the last one left.
 * @param {() => Promise<unknown> | void} action
 */
export function enqueue(action) {
  queue = track(queue.then(action));
}

export class Explorer {
  /** @type {api.Position | null} */
  position = null;
  /** @type {api.Values | null} */
  #values = null;
  /** @type {string | null} The stone that is about to move. */
  #selected = null;
  /** @type {Map<number, api.Judgement>} */
  #judgements = new Map();
  /** Calls off what was asked about the last position. */
  #asking = new AbortController();
  #isThinking = false;

  /** @param {api.Rules} rules */
  constructor(rules) {
    this.rules = rules;
    this.session = begin(rules.name, planted(null));
    this.board = new Board(rules, (point, isRepeat) => enqueue(() => this.#choose(point, isRepeat)));
    this.setup = new Setup(rules, this.board);
  }

  /**
   * Shows a session. One whose position cannot be had changes nothing.
   * @param {Session} session
   * @param {{ how?: "pushState" | "replaceState", replies?: boolean }} [options]
   */
  async show(session, { how, replies } = {}) {
    const { tree, at, begun } = session;
    const [entry, asked] = [history.state?.id, game(tree, at, begun)];
    const position = await api.position(asked);
    if (session.tab === "stats") await drawStats(this.rules, (fen) => enqueue(() => this.start(planted(fen))));
    // Back or Forward may have come meanwhile, and another game's entry must not be written over.
    if (history.state?.id !== entry || (!how && entry !== session.id)) return;
    if (session.id !== this.session.id) this.#judgements = new Map();
    if (!path(tree, session.tip).includes(at) && at !== ROOT) session.tip = at;
    session.tip = end(tree, session.tip);
    [this.session, this.position, this.#values, this.#selected] = [session, position, null, null];
    save(session, how);
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());

    // The program never passes over moves that are already there, unless it is told to.
    this.#isThinking = this.#isProgramsTurn() && (replies ?? children(tree, at).length === 0);
    complain(null);
    this.#draw();
    const values = track(this.#askValues(asked, position, signal), signal);
    if (this.#isThinking) track(values.then(() => this.#reply(asked, signal)), signal);
    track(values.then(() => this.#judgeAll(signal)), signal);
  }

  /** @type {(changes: Partial<Session>, replies?: boolean) => Promise<void>} */
  change = (changes, replies) => this.show({ ...this.session, ...changes }, { replies });

  /**
   * Starts another game, as a new entry in the browser's history.
   * @param {Tree} tree
   * @param {Partial<Session>} [more]
   * @param {"pushState" | "replaceState"} [how]
   */
  start(tree, more, how = "pushState") {
    const { program, level } = this.session;
    return this.show(begin(this.rules.name, tree, { program, level, ...more }), { how });
  }

  /** Calls off what is being asked, since the browser has gone to another entry. */
  leave() {
    this.#asking.abort();
  }

  /** @type {(at: number) => Promise<void>} */
  goTo = (at) => this.change({ at, begun: null, mistake: null });

  /** Steps back to a turn of the user's. */
  back() {
    const { tree, at, begun } = this.session;
    const earlier = [ROOT, ...path(tree, at)].slice(0, begun ? undefined : -1).reverse();
    return this.goTo(earlier.find((id) => this.#turnAt(id) !== this.session.program) ?? at);
  }

  /** Steps forward to a turn of the user's, or to the end. */
  forward() {
    const { tree, at, tip } = this.session;
    const later = path(tree, tip).slice(path(tree, at).length);
    return this.goTo(later.find((id) => this.#turnAt(id) !== this.session.program) ?? tip);
  }

  /** @type {(id: number) => api.Side} */
  #turnAt(id) {
    const isFirst = path(this.session.tree, id).length % 2 === 0;
    return isFirst === (this.position?.first_turn === "white") ? "white" : "black";
  }

  #isProgramsTurn() {
    return !this.position?.ending && this.position?.turn === this.session.program;
  }

  /** Values would give a puzzle away until it has been answered. */
  #isSecret() {
    return this.session.puzzle !== null && this.session.tree.nodes.length === 1;
  }

  /** @param {number} id A move of the game. For a mistake, the position before it is shown. */
  #visit(id) {
    const { tree, tip } = this.session;
    if (!this.#judgements.get(id)?.mistake) return this.goTo(id);
    return this.change({ at: tree.nodes[id].parent, tip: path(tree, tip).includes(id) ? tip : id, begun: null, mistake: id });
  }

  /** @param {string} step A move, or a part of one. */
  async #play(step) {
    const { tree, at, begun } = this.session;
    const move = (begun ?? "") + step;
    const { pending } = await api.position(game(tree, at, move));
    if (pending > 0) return this.change({ begun: move, mistake: null });
    return this.change({ at: follow(tree, at, move), begun: null, mistake: null }, true);
  }

  /** @type {(step: string) => Promise<void> | void} */
  #playByHand(step) {
    if (!this.#isProgramsTurn()) return this.#play(step);
    complain(`The program plays ${capitalised(this.session.program)}. To move that side yourself, choose Neither.`);
  }

  /** @type {(point: string) => api.Step | undefined} The step that a click on a point makes at once. */
  #stepTo(point) {
    return this.position?.steps.find((step) => step.from === this.#selected && (step.to ?? step.takes[0]) === point);
  }

  /**
   * @param {string} point
   * @param {boolean} isRepeat Whether it is the second half of a double click.
   */
  #choose(point, isRepeat) {
    if (this.setup.isOpen) return this.setup.cycle(point);
    if (isRepeat || !this.position) return;
    const [step, refusal] = [this.#stepTo(point), this.position.protected[point]];
    if (step || this.#isProgramsTurn()) return this.#playByHand(step?.move ?? "");
    complain(refusal ? `${refusal}.` : null);
    this.#selected = point !== this.#selected && this.position.steps.some(({ from }) => from === point) ? point : null;
    this.#drawBoard();
  }

  /** @type {(asked: api.Game, position: api.Position, signal: AbortSignal) => Promise<void>} */
  async #askValues(asked, position, signal) {
    const { tree, mistake } = this.session;
    /** @type {import("./moves.js").Listing} */
    const listing = { steps: position.steps, values: null, traps: [], played: mistake ? tree.nodes[mistake].move : undefined };
    let isNew = true;
    const list = () => {
      if (signal.aborted) return;
      drawMoves(listing, isNew, (step) => enqueue(() => (signal.aborted ? undefined : this.#playByHand(step))));
      byId("moves").ariaBusy = String((isNew = false));
    };
    byId("moves").ariaBusy = "true";
    if (position.ending || this.#isSecret()) return list();

    const values = await api.values(asked, signal).catch((error) => {
      list();
      throw error;
    });
    if (signal.aborted) return;
    this.#values = listing.values = values;
    if (values.problem) complain(values.problem);
    this.#drawVerdict();
    this.#drawBoard();
    if (this.#isThinking) return list();
    // Counting the traps also reads what the next position needs, while the user thinks.
    const traps = api.traps(asked, signal).then((found) => (listing.traps = found));
    track(traps.then(list), signal);
    await Promise.race([traps.catch(() => {}), new Promise((done) => setTimeout(done, GRACE))]);
    if (isNew) list();
  }

  /** @type {(asked: api.Game, signal: AbortSignal) => Promise<void>} */
  async #reply(asked, signal) {
    const { move } = await api.reply(asked, this.session.level, signal).finally(() => {
      if (signal.aborted) return;
      this.#isThinking = false;
      this.#drawVerdict();
    });
    if (move) enqueue(() => (signal.aborted ? undefined : this.#play(move)));
  }

  /** @param {AbortSignal} signal */
  async #judgeAll(signal) {
    const [{ tree, at, tip }, judgements] = [this.session, this.#judgements];
    let [drawnAt, drawn] = [performance.now(), judgements.size];
    for (const id of new Set([at, ...path(tree, tip), ...tree.nodes.keys()])) {
      if (id === ROOT || judgements.has(id)) continue;
      // Where the tables end or cannot be had, the position's own values say so.
      const judgement = await api.judge(game(tree, id), signal).catch(() => null);
      if (signal.aborted) return;
      if (!judgement) break;
      judgements.set(id, judgement);
      if (performance.now() < drawnAt + REDRAW) continue;
      this.#drawHistory();
      [drawnAt, drawn] = [performance.now(), judgements.size];
    }
    if (judgements.size > drawn) this.#drawHistory();
  }

  #draw() {
    const { tab, program, level, at, tip, begun } = this.session;
    const hadFocus = document.activeElement !== document.body;
    this.setup.isOpen = false;
    for (const name of ["explorer", "stats"]) {
      byId(name).hidden = name !== tab;
      byId(`show-${name}`).ariaPressed = String(name === tab);
    }
    for (const side of ["", "white", "black"]) byId(`program-${side || "neither"}`).ariaPressed = String(side === program);
    typed("level", HTMLSelectElement).value = String(level);
    for (const id of ["first", "back"]) byId(id).ariaDisabled = String(at === ROOT && !begun);
    for (const id of ["forward", "last"]) byId(id).ariaDisabled = String(at === tip);
    if (this.position) drawPosition(this.position);
    this.#drawVerdict();
    this.#drawBoard();
    this.#drawHistory();
    const focus = document.activeElement;
    if (hadFocus && (focus === document.body || !focus?.getClientRects().length)) focusHeading();
  }

  #drawVerdict() {
    if (!this.position) return;
    const { ending, turn, steps } = this.position;
    byId("verdict").textContent = ending ?? this.#values?.verdict ?? `${capitalised(turn)} to move`;
    const isBlind = this.rules.distances_advice && this.#values?.steps[0]?.outcome === "win" && steps.some(({ from }) => from);
    let prompt = invitation(steps);
    if (this.#isSecret()) prompt = `${this.session.puzzle?.task}`;
    else if (this.#isProgramsTurn()) prompt = this.#isThinking ? "The program is thinking." : "It is the program's turn.";
    else if (isBlind) prompt = "These tables have no distances: every ▲ keeps the win, but following them may go round for ever.";
    byId("prompt").replaceChildren(...withCode(prompt));
    byId("let-move").hidden = !this.#isProgramsTurn() || this.#isThinking;
  }

  #drawBoard() {
    const [position, values] = [this.position, this.#values?.steps ?? []];
    if (!position || this.setup.isOpen) return;
    const { last } = position;
    this.board.draw((point) => {
      const stone = /** @type {const} */ (["white", "black"]).find((side) => position[side].points.includes(point));
      const step = this.#stepTo(point);
      const fromHere = position.steps.filter(({ from }) => from === point);
      const shown = step ? [step] : this.#selected ? [] : fromHere;
      const value = values.find(({ move }) => shown.some((own) => own.move === move));
      const mark = point === this.#selected ? "selected" : step && stone ? "target" : undefined;
      const trace = point === last?.to ? "moved to" : point === last?.from ? "moved from" : last?.takes.includes(point) ? "taken" : undefined;
      return { stone, mark, trace, value, active: (Boolean(step) || fromHere.length > 0) && !this.#isProgramsTurn() };
    });
  }

  #drawHistory() {
    const annotated = { session: this.session, firstTurn: this.#turnAt(ROOT), judgements: this.#judgements };
    drawHistory(annotated, (id) => enqueue(() => (annotated.session.id === this.session.id ? this.#visit(id) : undefined)));
  }
}
