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

/** @type {(value: import("./api.js").Value) => string} */
export function inWords({ outcome, plies = null, to_capture }) {
  if (to_capture && to_capture > 1) return `${outcome}, ${to_capture} plies to the next capture`;
  const distance = plies === null ? "" : ` in ${plies} ${plies === 1 ? "ply" : "plies"}`;
  return (outcome ?? "unknown") + distance;
}

/**
 * A value as a sign and a distance, so that colour is never the only cue.
 * @param {import("./api.js").Value} value
 * @returns {HTMLElement}
 */
export function chip(value) {
  const kind = value.outcome ?? "unknown";
  const sign = { win: "▲", draw: "=", loss: "▼", unknown: "?" }[kind];
  const element = make("span", `chip ${kind}`, `${sign}${value.plies ?? (value.to_capture === 1 ? "" : value.to_capture) ?? ""}`);
  element.title = inWords(value);
  return element;
}
