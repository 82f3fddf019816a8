// Setting up a position. The draft is part of the session, so it outlasts a reload.

import { ask } from "../api.js";
import { byId, typed } from "../dom.js";
import { ANALYSING } from "../session.js";
import { adopt } from "../sharing.js";
import { SIDES, drawWords, revealBoard } from "../view.js";

/** @import { Rules, Side } from "../api.js" */
/** @import { Explorer } from "../explorer.js" */
/** @import { SettingUp } from "../session.js" */

const FIELDS = ["white-hand", "black-hand", "setup-turn", "setup-takes", "setup-counter"];
const NO_HANDS = { "white-hand": "0", "black-hand": "0" };

/** @type {(id: string) => HTMLInputElement | HTMLSelectElement} */
const field = (id) => (id === "setup-turn" ? typed(id, HTMLSelectElement) : typed(id, HTMLInputElement));
/** @type {() => Record<string, string>} */
const typedFields = () => Object.fromEntries(FIELDS.map((id) => [id, field(id).value]));
/** @type {(stones: Record<string, Side>, side: Side) => number} */
const count = (stones, side) => Object.values(stones).filter((stone) => stone === side).length;

/** @param {Explorer} explorer It goes on with a draft that was left, or else starts from the position that is shown. */
export function startSetup(explorer) {
  const { position, session } = explorer.scene;
  const from = /** @type {SettingUp["from"]} */ (session.mode.name);
  const draft = explorer.last.setup;
  if (draft?.mode.name === "setup" && draft.mode.isEdited) return explorer.returnTo({ ...draft, mode: { ...draft.mode, from } });
  const stones = Object.fromEntries(SIDES.flatMap((side) => position[side].points.map((point) => [point, side])));
  const hands = SIDES.map((side) => position[side].hand);
  const values = [...hands, position.turn, position.pending, position.counter];
  const fields = Object.fromEntries(FIELDS.map((id, at) => [id, String(values[at])]));
  const begun = position.pending > 0 ? session.begun : null;
  return explorer.returnTo({ ...session, begun, mode: { name: "setup", stones, fields, hands, from } });
}

/** @type {(rules: Rules, stones: Record<string, Side>) => string} */
function fenOf(rules, stones) {
  const wrong = [...byId("setup").querySelectorAll("input")].find((input) => !input.validity.valid);
  if (wrong) throw new Error(`${wrong.labels?.[0].textContent?.trim()}: give a whole number from 0 to ${wrong.max}.`);
  const marks = { white: "O", black: "@", empty: "*" };
  const cells = rules.points.map((point) => marks[stones[point] ?? "empty"]).join("");
  // On a board of two rings, the middle group stays empty.
  const board = [cells.slice(0, 8), cells.slice(8, -8).padEnd(8, marks.empty), cells.slice(-8)].join("/");
  const [turn, takes] = [field("setup-turn").value, Number(field("setup-takes").value)];
  const counts = SIDES.map((side) => [count(stones, side), Number(field(`${side}-hand`).value)]);
  const over = counts.findIndex(([own, hand]) => own + hand > rules.stones);
  if (over >= 0) {
    const [own, hand] = counts[over];
    throw new Error(`${SIDES[over]} has ${own} on the board and ${hand} in hand, but a side has only ${rules.stones} stones.`);
  }
  const pending = SIDES.map((side) => (side === turn ? takes : 0));
  const rest = ["-1 -1 -1 -1 0", Number(field("setup-counter").value), "1 ids:nodes"];
  return [board, turn[0], "p", takes > 0 ? "r" : "p", ...counts.flat(), ...pending, ...rest].join(" ");
}

/** @type {(explorer: Explorer, mode: SettingUp, changes: Partial<SettingUp>) => Promise<void>} */
const edit = (explorer, mode, changes) => explorer.change({ mode: { ...mode, ...changes, isEdited: true } });

/** Notes what was typed. The form is not drawn again, since more may be typed meanwhile. */
const noteFields = (/** @type {Explorer} */ explorer, /** @type {SettingUp} */ mode) => {
  const fields = typedFields();
  const handOf = (/** @type {Side} */ side, /** @type {number} */ at) => (fields[`${side}-hand`] === mode.fields[`${side}-hand`] ? mode.hands[at] : Number(fields[`${side}-hand`]));
  const isTurnChosen = mode.isTurnChosen || fields["setup-turn"] !== mode.fields["setup-turn"];
  explorer.note({ ...mode, fields, hands: SIDES.map(handOf), isTurnChosen, isEdited: true });
};

/** @type {import("../explorer.js").Conduct<SettingUp>} */
export const setup = {
  draw({ board, rules }, { stones, fields }) {
    drawWords("Set up a position", "Each click on a point changes it: white, black, empty.");
    board.draw((point) => ({ stone: stones[point], active: true }));
    const most = { "white-hand": rules.stones, "black-hand": rules.stones, "setup-takes": rules.most_takes, "setup-counter": rules.limit ?? 0 };
    for (const [id, number] of Object.entries(most)) typed(id, HTMLInputElement).max = String(number);
    for (const id of FIELDS) field(id).value = fields[id];
    byId("counter-field").hidden = rules.limit === null;
  },

  choose(explorer, mode, point) {
    const { [point]: stone, ...others } = mode.stones;
    /** @type {Record<string, Side>} */
    const stones = stone === "black" ? others : { ...others, [point]: stone ? "black" : "white" };
    const [white, black] = SIDES.map((side, at) => Math.max(0, Math.min(mode.hands[at], explorer.rules.stones - count(stones, side))));
    const fields = { ...mode.fields, "white-hand": String(white), "black-hand": String(black) };
    // While stones are being placed, the hands tell whose turn it is, unless the user has said.
    const haveChanged = SIDES.some((side) => Reflect.get(fields, `${side}-hand`) !== mode.fields[`${side}-hand`]);
    const turn = haveChanged && !mode.isTurnChosen ? { "setup-turn": white < black ? "black" : "white" } : null;
    return edit(explorer, mode, { stones, fields: { ...fields, ...turn } });
  },

  inquire() {},

  controls: {
    ...Object.fromEntries(FIELDS.map((id) => [id, noteFields])),
    async "setup-done"(explorer, { stones }) {
      const read = await ask("read", { text: fenOf(explorer.rules, stones) });
      delete explorer.last.setup;
      await adopt(explorer, read, "replaceState");
      revealBoard();
    },
    "setup-hands": (explorer, mode) => edit(explorer, mode, { hands: [0, 0], fields: { ...mode.fields, ...NO_HANDS } }),
    "setup-clear": (explorer, mode) =>
      edit(explorer, mode, { stones: {}, hands: [0, 0], fields: { ...mode.fields, ...NO_HANDS, "setup-takes": "0", "setup-counter": "0" } }),
    async "setup-cancel"(explorer, { from }) {
      delete explorer.last.setup;
      await explorer.returnTo(explorer.last[from] ?? { ...explorer.session, mode: ANALYSING }, "replaceState");
      revealBoard();
    },
  },
};
