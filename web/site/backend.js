// The page's way to the tables on a static site: a worker that runs the WebAssembly.

/** @import { Ask, PackStore } from "../api.js" */

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** @type {Map<number, { resolve: (result: unknown) => void, reject: (error: Error) => void, progress?: (share: number) => void }>} */
const calls = new Map();
let lastId = 0;
/** @type {Error | null} */
let failure = null;

worker.onmessage = (/** @type {MessageEvent} */ { data: { id, result, error, progress, notice } }) => {
  if (notice) return store.onNotice(notice);
  if (progress !== undefined) return calls.get(id)?.progress?.(progress);
  if (error) calls.get(id)?.reject(new Error(error));
  else calls.get(id)?.resolve(result);
  calls.delete(id);
};
worker.onerror = () => {
  failure = new Error("The page's reader could not be loaded. Check the connection, and reload.");
  for (const { reject } of calls.values()) reject(failure);
};

/**
 * @param {string} method
 * @param {object} values
 * @param {{ signal?: AbortSignal, progress?: (share: number) => void }} [options]
 * @returns {Promise<unknown>}
 */
function call(method, values, { signal, progress } = {}) {
  if (failure || signal?.aborted) return Promise.reject(failure ?? signal?.reason);
  const id = ++lastId;
  signal?.addEventListener("abort", () => calls.has(id) && worker.postMessage({ id, method: "abort" }));
  worker.postMessage({ id, method, values });
  return new Promise((resolve, reject) => calls.set(id, { resolve, reject, progress }));
}

/** @type {Ask} */
export const ask = (topic, question, signal) => call("ask", { topic, question }, { signal });

/** @type {PackStore} */
export const store = {
  status: () => /** @type {ReturnType<PackStore["status"]>} */ (call("status", {})),
  open: (file) => call("open", { file }),
  onNotice: () => {},
  async keep(progress) {
    if (!navigator.serviceWorker) throw new Error("Browsers keep a page offline only if its address starts with https.");
    await navigator.serviceWorker.register("offline.js").catch(() => {
      throw new Error("The page could not be kept. Check the connection, and that the browser may store data.");
    });
    await call("keep", {}, { progress });
    await navigator.serviceWorker.ready;
    // Only a wish: without it, a browser may clear the pack when its disk is short.
    navigator.storage.persist?.();
  },
};
