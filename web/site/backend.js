// The page's way to the tables on a static site: a worker that runs the WebAssembly.

/** @import { Ask, PackStore } from "../api.js" */

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** @type {Map<number, { resolve: (result: unknown) => void, reject: (error: unknown) => void, progress?: (share: number) => void }>} */
const calls = new Map();
let lastId = 0;
/** @type {Error | null} */
let failure = null;

worker.onmessage = (/** @type {MessageEvent} */ { data: { id, result, error, isRefusal, progress, news, bytes } }) => {
  if (news === "fetched") return void (store.fetched = bytes);
  if (news === "cleared") return store.onCleared();
  if (progress !== undefined) return calls.get(id)?.progress?.(progress);
  if (error) calls.get(id)?.reject(Object.assign(new Error(error), { isRefusal }));
  else calls.get(id)?.resolve(result);
  calls.delete(id);
};
worker.onerror = () => {
  failure = new Error("The page's reader could not be loaded. Check the connection, and reload.");
  for (const { reject } of calls.values()) reject(failure);
  dispatchEvent(new Event("damaged"));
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
  worker.postMessage({ id, method, values });
  const abort = () => {
    calls.get(id)?.reject(signal?.reason);
    if (calls.delete(id)) worker.postMessage({ id, method: "abort" });
  };
  signal?.addEventListener("abort", abort);
  const answer = new Promise((resolve, reject) => calls.set(id, { resolve, reject, progress }));
  return answer.finally(() => signal?.removeEventListener("abort", abort));
}

/** @type {Ask} */
export const ask = (topic, question, signal) => call("ask", { topic, question }, { signal });

/** @returns {Promise<boolean>} Whether something is there to serve the copy. */
async function isServed() {
  const registration = await navigator.serviceWorker?.getRegistration().catch(() => undefined);
  return Boolean(registration?.active);
}

/** @type {PackStore} */
export const store = {
  fetched: 0,
  onCleared: () => {},
  open: (file) => call("open", { file }),
  drop: () => call("drop", {}),
  async status(signal) {
    const { bytes, share, kept } = /** @type {{ bytes: number, share: number, kept: boolean }} */ (await call("status", {}, { signal }));
    const isLasting = Boolean(await navigator.storage?.persisted?.().catch(() => false));
    return { bytes, share, kept: kept && (await isServed()), isLasting };
  },
  async keep(progress, signal) {
    if (!isSecureContext) throw new Error("Browsers keep a page offline only if its address starts with https.");
    const refusal = new Error("This browser lets no page be kept offline here, as in a private window.");
    if (!navigator.serviceWorker) throw refusal;
    await navigator.serviceWorker.register("offline.js").catch((error) => {
      const isHosts = error instanceof TypeError || /MIME/.test(error.message);
      throw isHosts ? new Error("The file offline.js could not be had from the host. Check the connection.") : refusal;
    });
    // The site's address without its last slash lies outside its folder. Few hosts allow us that.
    const folder = new URL(".", location.href).pathname;
    if (folder !== "/") await navigator.serviceWorker.register("offline.js", { scope: folder.slice(0, -1) }).catch(() => {});
    // Only a wish, to which some browsers never reply.
    navigator.storage?.persist?.().catch(() => {});
    await call("keep", {}, { progress, signal });
    await navigator.serviceWorker.ready;
  },
};
