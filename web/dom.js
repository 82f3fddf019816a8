// Small helpers for building the page. Text is only ever added as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function typed(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${id}.`);
  return found;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Shows a text, or hides its element if there is none.
 * @param {string} id
 * @param {string | null} text
 */
export function say(id, text) {
  byId(id).textContent = text;
  byId(id).hidden = !text;
}

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @type {(bytes: number) => string} */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

/** @type {(text: string) => (Node | string)[]} One of our messages, whose commands stand in backticks. */
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", "", part) : part));

/**
 * Shows a message over the page, so that nothing moves; or takes it away.
 * @param {string | null} message
 * @param {{ label: string, act: () => void }} [offer]
 */
export function complain(message, offer) {
  const hadFocus = byId("banner").contains(document.activeElement);
  byId("problem").replaceChildren(...withCode(capitalised(message ?? "")));
  byId("banner").hidden = !message;
  say("offer", offer?.label ?? null);
  onPress(byId("offer"), () => offer?.act());
  if (hadFocus && !(message && offer)) focusHeading();
}

/** Gives the focus a place when what had it is gone. */
export function focusHeading() {
  const headings = [...document.querySelectorAll("h2")];
  headings.find((heading) => heading.tabIndex < 0 && heading.offsetParent)?.focus({ preventScroll: true });
}

/**
 * The second half of a double click is ignored: the first has changed what is under the pointer.
 * @param {HTMLElement} element
 * @param {() => void} act
 */
export function onPress(element, act) {
  element.onclick = (event) => {
    if (event.detail < 2 && element.ariaDisabled !== "true") act();
  };
}

/**
 * Fills a list whose buttons are one stop for the Tab key, and keeps the focus if it was there.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} items
 * @param {HTMLElement} [current]
 */
export function refill(list, items, current) {
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...items);
  const stop = current ?? list.querySelector("button");
  for (const button of list.querySelectorAll("button")) button.tabIndex = button === stop ? 0 : -1;
  if (hadFocus && stop) stop.focus({ preventScroll: true });
  else if (hadFocus) focusHeading();
}

/** @param {HTMLElement} list The arrow keys go from one of its buttons to the next, or to the row above or below. */
export function walkWithArrows(list) {
  list.onkeydown = (event) => {
    const buttons = [...list.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button === document.activeElement);
    if (at < 0 || !event.key.startsWith("Arrow") || !isPlain(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const { x, y } = buttons[at].getBoundingClientRect();
    const ahead = ["ArrowRight", "ArrowDown"].includes(event.key) ? buttons.slice(at + 1) : buttons.slice(0, at).reverse();
    const away = (/** @type {Element} */ button) => 1000 * Math.abs(button.getBoundingClientRect().y - y) + Math.abs(button.getBoundingClientRect().x - x);
    const inOtherRows = () => ahead.filter((button) => button.getBoundingClientRect().y !== y).sort((a, b) => away(a) - away(b));
    const [next] = ["ArrowUp", "ArrowDown"].includes(event.key) ? inOtherRows() : ahead;
    if (next) buttons.forEach((button) => (button.tabIndex = button === next ? 0 : -1));
    next?.focus();
  };
}

/** @type {(event: KeyboardEvent) => boolean} Keys with a modifier belong to the browser. */
export const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);

/** @type {(value: import("./api.js").Value & { ends?: boolean }) => string} */
export function inWords({ outcome, plies, to_capture, ends }) {
  if (ends) return `${outcome}, and the game ends`;
  if (to_capture && to_capture > 1) return `${outcome}, ${to_capture} plies to the next capture or blockade`;
  return outcome + (plies === null ? "" : ` in ${counted(plies, "ply", "plies")}`);
}

/**
 * A value as a sign and a distance, so that colour is never the only cue.
 * @param {import("./api.js").Valued} value
 * @returns {HTMLElement}
 */
export function chip(value) {
  const sign = { win: "▲", draw: "=", loss: "▼" }[value.outcome];
  const distance = value.plies ?? (value.to_capture === 1 || value.ends ? null : value.to_capture);
  const element = make("span", `chip ${value.outcome}`, `${sign}${distance ?? ""}`);
  element.title = inWords(value);
  return element;
}
