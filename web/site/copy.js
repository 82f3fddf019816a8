// The copy that works offline: the page in the browser's cache, and every piece of the pack in its store.

import { ROOT, download } from "./download.js";
import { ID, MANIFEST, addressOf, idIn, matches } from "./edition.js";
import { LANES, fetchPiece, namesOf } from "./pieces.js";
import { dropPieces, refused, result, storePiece, storedNames } from "./store.js";

/** @import { Manifest } from "./edition.js" */

export const PACK = "pack";
/** Making the copy goes on after the network has been away for up to so many milliseconds. */
const OUTAGE = 120_000;
const CACHE = `morris ${ROOT}`;
/** @type {Record<string, string>} */
const TYPES = { css: "text/css", js: "text/javascript", svg: "image/svg+xml", wasm: "application/wasm", json: "application/json" };

/** @type {(manifest: Manifest) => Promise<string[]>} */
async function lackingPieces(manifest) {
  const stored = await storedNames();
  return [...new Set(namesOf(manifest.data[PACK]))].filter((name) => !stored.has(name));
}

/** @type {(manifest: Manifest) => Promise<number>} The share of the pack's pieces that the browser has. */
export const shareKept = (manifest) => lackingPieces(manifest).then(({ length }) => 1 - length / namesOf(manifest.data[PACK]).length, () => 0);

/** @returns {Promise<string[]>} The addresses that the cache has. */
const cached = async () => ((await caches.has(CACHE)) ? (await (await caches.open(CACHE)).keys()).map(({ url }) => url) : []);

/** @type {(manifest: Manifest) => Promise<boolean>} */
async function hasPage({ files }) {
  const addresses = new Set(await cached());
  return [ROOT, ...[MANIFEST, ...Object.keys(files)].map(addressOf)].every(({ href }) => addresses.has(href));
}

/** @type {(manifest: Manifest) => Promise<boolean>} Whether all of it is there now. */
export const isKept = (manifest) => hasPage(manifest).then(async (has) => has && (await lackingPieces(manifest)).length === 0).catch(() => false);

/** @param {Manifest} manifest Every file is checked before any is stored, and the index comes last. */
async function keepPage({ files }) {
  /** @type {(address: URL, type: string, isRight: (bytes: Uint8Array) => boolean) => Promise<[URL, Response]>} */
  const copy = async (address, type, isRight) => {
    // Some hosts refuse the address of a folder.
    const source = address === ROOT ? new URL("index.html", ROOT) : address;
    const bytes = await download(source, isRight, { cache: "reload" });
    return [address, new Response(bytes, { headers: { "content-type": type } })];
  };
  const copies = await Promise.all([
    ...Object.entries({ ...files, [MANIFEST]: ID }).map(([name, sum]) => copy(addressOf(name), TYPES[name.split(".")[1]], matches(sum))),
    copy(ROOT, "text/html", (bytes) => idIn(new TextDecoder().decode(bytes)) === ID),
  ]);
  const cache = await caches.open(CACHE).catch(refused);
  for (const [address, response] of copies) await cache.put(address, response).catch(refused);
  for (const url of await cached()) if (!copies.some(([{ href }]) => href === url)) await cache.delete(url);
}

/**
 * Fetches what the copy lacks.
 * @param {Manifest} manifest
 * @param {(share: number) => void} progress
 * @param {AbortSignal} signal
 */
export async function keep(manifest, progress, signal) {
  const [lacking, all] = [await lackingPieces(manifest), namesOf(manifest.data[PACK]).length];
  const lane = async () => {
    for (let name; !signal.aborted && (name = lacking.pop()); progress(1 - lacking.length / all)) {
      await storePiece(name, await fetchPiece(name, { isWanted: () => !signal.aborted, outage: OUTAGE }));
    }
  };
  // Half the lanes are left to the game in hand.
  await Promise.all(Array.from({ length: LANES / 2 }, lane));
  signal.throwIfAborted();
  await keepPage(manifest);
}

/** Removes the copy, and every other piece that the browser has of this site. */
export async function drop() {
  await caches.delete(CACHE);
  await dropPieces([...(await storedNames())]);
}

/** @param {Manifest} manifest Takes over a pack that is stored in long parts, under `[pack, "", number]`. */
async function migrate({ data: { [PACK]: cut } }) {
  if (!(await indexedDB.databases()).some(({ name }) => name === CACHE)) return;
  const database = await result(indexedDB.open(CACHE));
  const table = database.transaction("bytes").objectStore("bytes");
  const [keys, values] = await Promise.all([result(table.getAllKeys()), result(table.getAll())]);
  const pack = new Blob(values.filter((_, at) => /** @type {unknown[]} */ (keys[at])[1] === ""));
  for (const [number, name] of namesOf(cut).entries()) {
    const bytes = new Uint8Array(await pack.slice(number * cut.piece, (number + 1) * cut.piece).arrayBuffer());
    if (!matches(name)(bytes)) break;
    await storePiece(name, bytes);
  }
  database.close();
  indexedDB.deleteDatabase(CACHE);
}

/** @param {Manifest} manifest Brings the copy of an earlier site up to date if it has our pack, and else drops it. */
export async function renew(manifest) {
  await migrate(manifest);
  if (globalThis.caches && (await cached()).length > 0 && !(await hasPage(manifest))) {
    await ((await lackingPieces(manifest)).length === 0 ? keepPage(manifest) : caches.delete(CACHE));
  }
  const ours = new Set(Object.values(manifest.data).flatMap(namesOf));
  await dropPieces([...(await storedNames())].filter((name) => !ours.has(String(name))));
}
