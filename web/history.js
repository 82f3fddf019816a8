// The game so far: its moves and variations, and what there is to say about them.

import { byId, capitalised, counted, inWords, make, onPress, refill, walkWithArrows } from "./dom.js";
import { ROOT, path } from "./outline.js";

/** @import { Scene } from "./view.js" */

/**
 * @param {Scene} game
 * @param {string | null} mistake The move that is being explained.
 * @param {(id: string) => void} visit
 */
export function drawHistory(game, mistake, visit) {
  const { session, judgements } = game;
  const { nodes, names } = session.outline;
  const marked = mistake ?? session.at;
  /** @type {HTMLElement | undefined} */
  let current;

  /** @type {(id: string) => HTMLElement} */
  function button(id) {
    const judgement = judgements.get(id);
    const glyph = !judgement?.mistake ? "" : judgement.outcome === "loss" ? "??" : "?";
    const element = make("button", judgement ? glyph && "mistake" : "unjudged", make("span", "number", nodes[id].number), nodes[id].move + glyph);
    element.title = [judgement ? inWords(judgement) : "not judged", nodes[id].comment].filter(Boolean).join(": ");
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

  const focused = [...byId("history").querySelectorAll("button")].findIndex((own) => own === document.activeElement);
  const [list, items] = [byId("history"), line(nodes[ROOT].children[0])];
  const [top, hasMoved] = [list.scrollTop, list.dataset.marked !== `${session.id} ${marked}`];
  list.dataset.marked = `${session.id} ${marked}`;
  refill(list, items.length > 0 ? items : [make("span", "quiet", "No moves yet.")], current);
  // Judgements that arrive must not take the focus from where the arrow keys have put it.
  if (!hasMoved) list.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  // It scrolls only as far as brings a newly marked move into view.
  const [above, below] = [current?.offsetTop ?? 0, (current?.offsetTop ?? 0) + (current?.offsetHeight ?? 0)];
  list.scrollTop = hasMoved ? Math.min(above, Math.max(top, below - list.clientHeight)) : top;

  byId("names").textContent = names;
  byId("remark").textContent = [...(judgements.get(marked)?.reasons ?? []), nodes[marked].comment].filter(Boolean).join(" ");
  byId("punishment").ariaDisabled = String(!judgements.get(marked)?.punishment.length);
  byId("missed-win").ariaDisabled = String(!judgements.get(marked)?.missed_win.length);
  byId("summary").textContent = summary(game);
  byId("next-mistake").ariaDisabled = String(nextMistake(game, mistake) === undefined);
}

/** @type {(game: Scene, mistake: string | null) => string | undefined} After that one, or else after the shown move. It goes round the line in hand. */
export function nextMistake({ session, judgements }, mistake) {
  const line = path(session.outline, session.tip);
  const mistakes = line.filter((id) => judgements.get(id)?.mistake);
  return mistakes.find((id) => line.indexOf(id) > line.indexOf(mistake ?? session.at)) ?? mistakes[0];
}

/** @type {(game: Scene) => string} How each side did in the line in hand. There is no tally until all of it is judged. */
function summary({ session, judgements, isHalted }) {
  const line = path(session.outline, session.tip);
  const judged = line.flatMap((id) => judgements.get(id) ?? []);
  if (line.length === 0) return "";
  if (judged.length < line.length) return `${isHalted ? "Not fully judged" : "Judging"}: ${judged.length} of ${counted(line.length, "move")} done.`;
  const shares = ["white", "black"].flatMap((side) => {
    const critical = judged.filter((own) => own.turn === side && own.critical);
    const right = critical.filter((own) => !own.mistake).length;
    return critical.length > 0 ? [`${capitalised(side)} ${right} of ${critical.length}`] : [];
  });
  const mistakes = judged.filter((own) => own.mistake).length;
  const accuracy = shares.length > 0 ? ` Right in critical positions: ${shares.join(", ")}.` : "";
  return (mistakes > 0 ? `${counted(mistakes, "mistake")}.` : "No mistake.") + accuracy;
}

walkWithArrows(byId("history"));
