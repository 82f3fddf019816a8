// The game so far: its moves and variations, and what there is to say about them.

import { byId, capitalised, counted, inWords, make, onPress, refill } from "./dom.js";
import { ROOT, names, path } from "./tree.js";

/** @import { Judgement, Side } from "./api.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Annotated
 * @property {Session} session
 * @property {Side} firstTurn
 * @property {Map<number, Judgement>} judgements By node, as far as they have arrived.
 */

/**
 * @param {Annotated} game
 * @param {(id: number) => void} visit
 */
export function drawHistory(game, visit) {
  const { session, judgements } = game;
  const { tree } = session;
  const marked = session.mistake ?? session.at;
  /** @type {HTMLElement | undefined} */
  let current;

  /** @type {number[][]} */
  const children = tree.nodes.map(() => []);
  const plies = [game.firstTurn === "white" ? -1 : 0];
  tree.nodes.forEach(({ parent }, id) => {
    if (id === ROOT) return;
    children[parent].push(id);
    plies.push(plies[parent] + 1);
  });

  /** @type {(id: number) => HTMLElement} */
  function button(id) {
    const judgement = judgements.get(id);
    const glyph = !judgement?.mistake ? "" : judgement.outcome === "loss" ? "??" : "?";
    const number = `${Math.floor(plies[id] / 2) + 1}${plies[id] % 2 ? "…" : "."}`;
    const element = make("button", glyph && "mistake", make("span", "number", number), tree.nodes[id].move + glyph);
    element.title = [judgement && inWords(judgement), tree.nodes[id].comment].filter(Boolean).join(": ");
    element.ariaCurrent = String(id === marked);
    if (id === marked) current = element;
    onPress(element, () => visit(id));
    return element;
  }

  /** @type {(first: number | undefined) => HTMLElement[]} A line, with each variation after the move that it replaces. */
  function line(first) {
    const items = [];
    for (let id = first; id !== undefined; [id] = children[id]) {
      const [main, ...others] = children[tree.nodes[id].parent];
      items.push(button(id), ...(id === main ? others.map((other) => make("div", "variation", ...line(other))) : []));
    }
    return items;
  }

  const [list, items] = [byId("history"), line(children[ROOT][0])];
  const [top, hasMoved] = [list.scrollTop, list.dataset.marked !== `${session.id} ${marked}`];
  list.dataset.marked = `${session.id} ${marked}`;
  refill(list, items.length > 0 ? items : [make("span", "quiet", "No moves yet.")], current);
  // It scrolls only as far as brings a newly marked move into view.
  const [above, below] = [current?.offsetTop ?? 0, (current?.offsetTop ?? 0) + (current?.offsetHeight ?? 0)];
  list.scrollTop = hasMoved ? Math.min(above, Math.max(top, below - list.clientHeight)) : top;

  byId("names").textContent = names(tree);
  byId("remark").textContent = remark(game, marked);
  drawSummary(game, visit);
}

/** @type {(game: Annotated, id: number) => string} */
function remark({ session: { tree, puzzle }, judgements }, id) {
  const judgement = judgements.get(id);
  const isAnswer = puzzle && judgement && tree.nodes[id].parent === ROOT;
  const verdict = isAnswer && (judgement.mistake ? "Wrong." : "Right. Puzzle sets a deeper one.");
  return [verdict, ...(judgement?.reasons ?? []), tree.nodes[id].comment].filter(Boolean).join(" ");
}

/**
 * The mistakes of the line in hand, and how each side did where it could have made one.
 * @param {Annotated} game
 * @param {(id: number) => void} visit
 */
function drawSummary(game, visit) {
  const { session, judgements } = game;
  const line = path(session.tree, session.tip);
  const mistakes = line.filter((id) => judgements.get(id)?.mistake);
  const shares = ["white", "black"].flatMap((side) => {
    const critical = line.flatMap((id) => judgements.get(id) ?? []).filter((own) => own.turn === side && own.critical);
    const right = critical.filter((own) => !own.mistake).length;
    return critical.length > 0 ? [`${capitalised(side)} ${right} of ${critical.length}`] : [];
  });
  const isWhole = line.every((id) => judgements.has(id));
  const found = mistakes.length > 0 ? `${counted(mistakes.length, "mistake")}.` : isWhole ? "No mistake." : "";
  const accuracy = shares.length > 0 ? ` Right in critical positions: ${shares.join(", ")}.` : "";
  byId("summary").textContent = line.length > 0 ? found + accuracy : "";

  const next = mistakes.find((id) => line.indexOf(id) > line.indexOf(session.mistake ?? ROOT)) ?? mistakes[0];
  byId("next-mistake").ariaDisabled = String(next === undefined);
  onPress(byId("next-mistake"), () => visit(next));
}
