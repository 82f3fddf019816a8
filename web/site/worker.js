// Answers the page from the WebAssembly, away from its thread.

import { PACK, drop, isKept, keep, renew, shareKept } from "./copy.js";
import { traffic } from "./download.js";
import { openEdition, requireCurrent } from "./edition.js";
import { Morris } from "./morris.js";
import { Pieces } from "./pieces.js";

/** @import { Manifest } from "./edition.js" */

/** @type {Promise<{ manifest: Manifest, pieces: Pieces, renewed: Promise<void> }> | null} */
let site = null;
/** @type {Map<boolean, Promise<Morris>>} The site's readers, by whether they have the pack alone. */
const readers = new Map();
/** @type {Morris | null} The reader of a file that the user has opened. */
let opened = null;
/** Whether the copy for use offline was whole at the last look. */
let wasKept = false;
/** @type {Map<number, AbortController>} */
const running = new Map();

async function openSite() {
  const manifest = await openEdition();
  wasKept = await isKept(manifest);
  const onMiss = () => {
    if (wasKept) postMessage({ news: "cleared" });
    wasKept = false;
  };
  return { manifest, pieces: new Pieces(manifest.data, onMiss), renewed: renew(manifest).catch(() => {}) };
}

// A failure is not remembered, since the network may come back.
const ready = () => (site ??= openSite()).catch((error) => Promise.reject(((site = null), error)));

/** With the whole pack at hand, a search takes the place of the tables beside it. */
async function reader() {
  const [{ manifest, pieces }, isAlone] = [await ready(), wasKept];
  const files = Object.entries(manifest.data).filter(([name]) => name === PACK || !isAlone);
  const sizes = Object.fromEntries(files.map(([name, { size }]) => [name, size]));
  const morris = readers.get(isAlone) ?? Morris.open({ pack: PACK, sizes, read: pieces.read });
  readers.set(isAlone, morris);
  return morris.catch((error) => Promise.reject((readers.delete(isAlone), error)));
}

/** @typedef {{ id: number, signal: AbortSignal, topic: string, question: object, file: File }} Call Each method has the fields that it reads. */

/** @type {Record<string, (call: Call) => Promise<unknown>>} */
const METHODS = {
  ask: async ({ topic, question, signal }) => (opened ?? (await reader())).ask(topic, question, signal),
  async status() {
    const { manifest, renewed } = await ready();
    await renewed;
    return { bytes: manifest.data[PACK].size, share: await shareKept(manifest), kept: (wasKept = await isKept(manifest)) };
  },
  keep: async ({ id, signal }) => keep((await ready()).manifest, (progress) => postMessage({ id, progress }), signal),
  drop,
  open: async ({ file }) => void (opened = await Morris.open(Morris.blob(file, file.name))),
};

traffic.onBytes = () => postMessage({ news: "fetched", bytes: traffic.bytes });

onmessage = async ({ data: { id, method, values } }) => {
  if (method === "abort") return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    postMessage({ id, result: await METHODS[method]({ id, signal: controller.signal, ...values }) });
  } catch (failure) {
    const isRefusal = failure instanceof Error && failure.name === Morris.REFUSAL;
    const wasWanted = !controller.signal.aborted;
    controller.abort();
    // The likeliest reason for a missing piece is that the host has another site by now.
    const error = isRefusal || !wasWanted ? failure : await requireCurrent().then(() => failure, (cause) => cause);
    postMessage({ id, error: error instanceof Error ? error.message : String(error), isRefusal });
  }
  running.delete(id);
};
