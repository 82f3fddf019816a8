// The game so far: its moves and variations, and what there is to say about them.

import { byId, capitalised, counted, inWords, make, onPress, refill } from "./dom.js";
import { ROOT, path } from "./outline.js";

/** @import { Scene } from "./view.js" */

/**
 * @param {Scene} game
 * @param {(id: string) => void} visit
 */
export function drawHistory(game, visit) {
  const { session, judgements } = game;
  const { nodes, names } = session.outline;
  const marked = session.mistake ?? session.at;
  /** @type {HTMLElement | undefined} */
  let current;

  /** @type {(id: string) => HTMLElement} */
  function button(id) {
    const judgement = judgements.get(id);
    const glyph = !judgement?.mistake ? "" : judgement.outcome === "loss" ? "??" : "?";
    const element = make("button", glyph && "mistake", make("span", "number", nodes[id].number), nodes[id].move + glyph);
    element.title = [judgement && inWords(judgement), nodes[id].comment].filter(Boolean).join(": ");
    element.ariaCurrent = String(id === marked);
    if (id === marked) current = element;
    onPress(element, () => visit(id));
    return element;
  }

  /** @type {(first: string | undefined) => HTMLElement[]} A line, with each variation after the move that it replaces. */
  function line(first) {
    const items = [];
    for (let id = first; id !== undefined; [id] = nodes[id].children) {
      const [main, ...others] = nodes[nodes[id].parent].children;
      items.push(button(id), ...(id === main ? others.map((other) => make("div", "variation", ...line(other))) : []));
    }
    return items;
  }

  const [list, items] = [byId("history"), line(nodes[ROOT].children[0])];
  const [top, hasMoved] = [list.scrollTop, list.dataset.marked !== `${session.id} ${marked}`];
  list.dataset.marked = `${session.id} ${marked}`;
  refill(list, items.length > 0 ? items : [make("span", "quiet", "No moves yet.")], current);
  // It scrolls only as far as brings a newly marked move into view.
  const [above, below] = [current?.offsetTop ?? 0, (current?.offsetTop ?? 0) + (current?.offsetHeight ?? 0)];
  list.scrollTop = hasMoved ? Math.min(above, Math.max(top, below - list.clientHeight)) : top;

  byId("names").textContent = names;
  byId("remark").textContent = remark(game, marked);
  drawSummary(game, visit);
}

/** @type {(game: Scene, id: string) => string} */
function remark({ session: { outline: { nodes }, puzzle }, judgements }, id) {
  const judgement = judgements.get(id);
  const isAnswer = puzzle && judgement && nodes[id].parent === ROOT;
  const verdict = isAnswer && (judgement.mistake ? "Wrong." : "Right. Puzzle sets a deeper one.");
  return [verdict, ...(judgement?.reasons ?? []), nodes[id].comment].filter(Boolean).join(" ");
}

/**
 * The mistakes of the line in hand, and how each side did where it could have made one.
 * @param {Scene} game
 * @param {(id: string) => void} visit
 */
function drawSummary(game, visit) {
  const { session, judgements } = game;
  const line = path(session.outline, session.tip);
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
