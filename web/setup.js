// Editing a position.

import { byId, focusHeading, onPress, typed } from "./dom.js";

/** @import { Position, Rules, Side } from "./api.js" */

const SIDES = /** @type {const} */ (["white", "black"]);

/** @type {(id: string) => HTMLInputElement} */
const field = (id) => typed(id, HTMLInputElement);

export class Setup {
  /** @type {Map<string, Side>} */
  stones = new Map();
  /** @type {number[] | null} The hands at the start, until the user sets their own. */
  hands = null;

  /**
   * @param {Rules} rules
   * @param {import("./board.js").Board} board
   */
  constructor(rules, board) {
    this.rules = rules;
    this.board = board;
    for (const side of SIDES) {
      field(`${side}-hand`).max = String(rules.stones);
      field(`${side}-hand`).oninput = () => (this.hands = null);
    }
    field("setup-takes").max = String(rules.most_takes);
    field("setup-counter").max = String(rules.limit ?? 0);
    byId("counter-field").hidden = rules.limit === null;
    onPress(byId("setup-clear"), () => {
      this.stones.clear();
      this.hands = [0, 0];
      field("setup-takes").value = field("setup-counter").value = "0";
      this.draw();
    });
  }

  /** @returns {boolean} */
  get isOpen() {
    return !byId("setup").hidden;
  }

  set isOpen(isOpen) {
    byId("setup").hidden = !isOpen;
    byId("analysis").hidden = isOpen;
    byId("steps").inert = isOpen;
  }

  /** @param {Position} position The one to start from. */
  open(position) {
    this.stones = new Map(SIDES.flatMap((side) => position[side].points.map((point) => [point, side])));
    this.hands = SIDES.map((side) => position[side].hand);
    typed("setup-turn", HTMLSelectElement).value = position.turn;
    field("setup-takes").value = String(position.pending);
    field("setup-counter").value = String(position.counter);
    this.isOpen = true;
    this.draw();
    focusHeading();
  }

  /** @param {string} point */
  cycle(point) {
    const stone = this.stones.get(point);
    if (stone === "black") this.stones.delete(point);
    else this.stones.set(point, stone ? "black" : "white");
    this.draw();
  }

  /** @type {(side: Side) => number} */
  count(side) {
    return [...this.stones.values()].filter((stone) => stone === side).length;
  }

  draw() {
    const { hands } = this;
    // Stones that the hands leave no room for mean a position of the moving phase.
    const fit = SIDES.every((side, at) => this.count(side) + (hands?.[at] ?? 0) <= this.rules.stones);
    if (hands) SIDES.forEach((side, at) => (field(`${side}-hand`).value = String(fit ? hands[at] : 0)));
    this.board.draw((point) => ({ stone: this.stones.get(point), active: true }));
  }

  /** @returns {string} */
  fen() {
    const wrong = [...byId("setup").querySelectorAll("input")].find((input) => !input.validity.valid);
    if (wrong) throw new Error(`${wrong.labels?.[0].textContent?.trim()}: give a whole number from 0 to ${wrong.max}.`);
    const marks = { white: "O", black: "@", empty: "*" };
    const cells = this.rules.points.map((point) => marks[this.stones.get(point) ?? "empty"]).join("");
    // On a board of two rings, the middle group stays empty.
    const board = [cells.slice(0, 8), cells.slice(8, -8).padEnd(8, marks.empty), cells.slice(-8)].join("/");
    const [turn, takes] = [typed("setup-turn", HTMLSelectElement).value, field("setup-takes").valueAsNumber];
    const counts = SIDES.map((side) => [this.count(side), field(`${side}-hand`).valueAsNumber]);
    const over = SIDES.findIndex((_, at) => counts[at][0] + counts[at][1] > this.rules.stones);
    if (over >= 0) {
      const [own, hand] = counts[over];
      throw new Error(`${SIDES[over]} has ${own} on the board and ${hand} in hand, but a side has only ${this.rules.stones} stones.`);
    }
    const pending = SIDES.map((side) => (side === turn ? takes : 0));
    const rest = ["-1 -1 -1 -1 0", field("setup-counter").valueAsNumber, "1 ids:nodes"];
    return [board, turn[0], "p", takes > 0 ? "r" : "p", ...counts.flat(), ...pending, ...rest].join(" ");
  }
}
