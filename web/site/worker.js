// Answers the page from the WebAssembly, away from its thread.

import { Morris } from "./morris.js";
import { Parts } from "./parts.js";

/** @type {Promise<Parts> | null} */
let parts = null;
/** @type {Promise<Morris> | null} */
let morris = null;
/** @type {Map<number, AbortController>} */
const running = new Map();

// A failure is not remembered, since the network may come back.
function site() {
  parts ??= Parts.open((notice) => postMessage({ notice }));
  return parts.catch((error) => Promise.reject(((parts = null), error)));
}

function reader() {
  morris ??= site().then((own) => Morris.open(own.source()));
  return morris.catch((error) => Promise.reject(((morris = null), error)));
}

/** @typedef {{ id: number, signal: AbortSignal, topic: string, question: object, file: File }} Call Each method has the fields that it reads. */

/** @type {Record<string, (call: Call) => Promise<unknown>>} */
const METHODS = {
  ask: async ({ topic, question, signal }) => (await reader()).ask(topic, question, signal),
  status: async () => (await site()).status(),
  async keep({ id }) {
    await (await site()).keep((progress) => postMessage({ id, progress }));
    // From now on it searches in place of fetching other tables.
    morris = null;
  },
  async open({ file }) {
    morris = Promise.resolve(await Morris.open(Morris.blob(file, file.name)));
  },
};

onmessage = async ({ data: { id, method, values } }) => {
  if (method === "abort") return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    postMessage({ id, result: await METHODS[method]({ id, signal: controller.signal, ...values }) });
  } catch (error) {
    postMessage({ id, error: error instanceof Error ? error.message : String(error) });
  }
  running.delete(id);
};
