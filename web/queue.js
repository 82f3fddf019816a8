// The order in which the page does things, and what it shows while it is busy.

import { untilStopped } from "./api.js";
import { store } from "./backend.js";
import { byId, complain, megabytes } from "./dom.js";

/** A wait of so many milliseconds is shown, and its words are renewed as often. */
const NOTICEABLE = 400;

let queue = Promise.resolve();
let waiting = 0;
/** @type {ReturnType<typeof setInterval> | undefined} */
let ticker;

function begin() {
  const before = store?.fetched ?? 0;
  ticker = setInterval(() => {
    const bytes = (store?.fetched ?? 0) - before;
    byId("doing").textContent = bytes > 0 ? `Fetching: ${megabytes(bytes)}` : "Working";
    byId("activity").hidden = false;
  }, NOTICEABLE);
}

/**
 * Marks the page as busy until some work ends, and shows its failure unless it was called off.
 * @param {Promise<unknown>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export async function track(work, signal) {
  if (waiting++ === 0) begin();
  document.body.ariaBusy = "true";
  await work.catch((error) => signal?.aborted || complain(error.message));
  if (--waiting > 0) return;
  clearInterval(ticker);
  byId("activity").hidden = true;
  document.body.ariaBusy = "false";
}

/**
 * Runs actions one after another, so that each sees the position that the last one left. None of
 * them waits for a value, so the board never does. Stop drops those that are still waiting.
 * @param {() => Promise<unknown> | void} action
 */
export function enqueue(action) {
  const signal = untilStopped();
  queue = track(queue.then(() => (signal.aborted ? undefined : action())));
}
