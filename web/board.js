// The board: its lines, and a button on each point.

import { byId, chip, inWords, isPlain, make } from "./dom.js";

/**
 * How one point looks.
 * @typedef {object} Look
 * @property {import("./api.js").Side} [stone]
 * @property {import("./api.js").Valued} [value] The best that a click here leads to.
 * @property {"selected" | "target" | "open" | "movable"} [mark] What a click here would do.
 * @property {boolean} [isHinted]
 * @property {"moved to" | "moved from" | "taken"} [trace] Its part in the last move.
 * @property {boolean} active
 */

/** The board is this many units wide, with a point on every whole unit from the margin. */
const WIDTH = 7.5;
const MARGIN = 0.75;

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(point: string) => [number, number]} */
const spot = (point) => [MARGIN + "abcdefg".indexOf(point[0]), MARGIN + 7 - Number(point[1])];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(rules: import("./api.js").Rules) => SVGElement} */
function drawing(rules) {
  const lines = rules.lines.map(([first, last]) => {
    const [[x1, y1], [x2, y2]] = [spot(first), spot(last)];
    return shape("line", { x1, y1, x2, y2 });
  });
  const dots = rules.points.map(spot).map(([cx, cy]) => shape("circle", { cx, cy, r: 0.09 }));
  const labels = [..."abcdefg"].flatMap((file, step) => [
    shape("text", { x: MARGIN + step, y: WIDTH - 0.1 }, file),
    shape("text", { x: 0.18, y: MARGIN + step + 0.08 }, String(7 - step)),
  ]);
  const frame = { viewBox: `0 0 ${WIDTH} ${WIDTH}`, "aria-hidden": "true" };
  return shape("svg", frame, ...lines, ...dots, ...labels);
}

export class Board {
  /**
   * @param {import("./api.js").Rules} rules
   * @param {(point: string, isRepeat: boolean) => void} choose
   */
  constructor(rules, choose) {
    /** @type {Map<string, HTMLButtonElement>} */
    this.buttons = new Map();
    for (const point of rules.points) {
      const button = make("button", "point");
      const [x, y] = spot(point);
      Object.assign(button.style, { left: `${(100 * x) / WIDTH}%`, top: `${(100 * y) / WIDTH}%` });
      button.dataset.point = point;
      // One stop for the Tab key; the arrow keys do the rest.
      button.tabIndex = point === "a7" ? 0 : -1;
      button.onfocus = () => this.buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
      button.onclick = (event) => choose(point, event.detail > 1);
      button.onkeydown = (event) => this.moveFocus(point, event);
      this.buttons.set(point, button);
    }
    byId("board").replaceChildren(drawing(rules), ...this.buttons.values());
  }

  /**
   * Goes to the nearest point in the direction of an arrow key.
   * @param {string} from
   * @param {KeyboardEvent} event
   */
  moveFocus(from, event) {
    if (!(event.key in DIRECTIONS) || !isPlain(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const [[x, y], [dx, dy]] = [spot(from), DIRECTIONS[event.key]];
    const points = [...this.buttons.keys()];
    const ahead = [1, 2, 3, 4].flatMap((steps) =>
      points.filter((point) => spot(point)[0] === x + steps * dx && spot(point)[1] === y + steps * dy),
    );
    this.buttons.get(ahead[0])?.focus();
  }

  /** @param {(point: string) => Look} lookOf */
  draw(lookOf) {
    for (const [point, button] of this.buttons) {
      const { stone, value, mark, isHinted, trace, active } = lookOf(point);
      button.className = `point ${mark ?? ""}`;
      const layers = [trace && make("span", `trace ${trace}`), stone && make("span", `stone ${stone}`), value && chip(value), isHinted ? make("span", "star", "★") : undefined];
      button.replaceChildren(...layers.filter((layer) => layer !== undefined));
      const parts = [point, stone ?? "empty", mark === "selected" && mark, trace, value && inWords(value), isHinted && "hint"];
      button.ariaLabel = parts.filter(Boolean).join(", ");
      button.title = value ? inWords(value) : "";
      button.ariaDisabled = String(!active);
    }
  }
}
