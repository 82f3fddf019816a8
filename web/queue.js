// The order in which the page does things, and whether it is busy.

import { complain } from "./dom.js";

let queue = Promise.resolve();
let waiting = 0;

/**
 * Marks the page as busy until some work ends, and shows its failure unless it was called off.
 * @param {Promise<unknown>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export async function track(work, signal) {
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
