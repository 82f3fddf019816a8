// Which site this is. The folder of this file is named by the checksum of the site's manifest, and
// that has the checksum of every other file.

import { ROOT, download } from "./download.js";
import init, { Reader } from "./reader.js";

/**
 * @typedef {{ size: number, piece: number, names: string }} Cut A file in pieces, with their names in a row.
 * @typedef {{ files: Record<string, string>, data: Record<string, Cut> }} Manifest
 */

export const NAME_LENGTH = 16;
export const ID = new URL(".", import.meta.url).pathname.slice(-NAME_LENGTH - 1, -1);
export const MANIFEST = "manifest.json";
const WASM = "reader_bg.wasm";
/** How long the host gets to say whether it has a newer site, in milliseconds. */
const PATIENCE = 1500;

/** @type {(name: string) => URL} */
export const addressOf = (name) => new URL(name, import.meta.url);
/** @type {(checksum: string) => (bytes: Uint8Array) => boolean} */
export const matches = (checksum) => (bytes) => Reader.checksum(bytes) === checksum;
/** @type {(index: string) => string | undefined} The site that an index page belongs to. */
export const idIn = (index) => index.match(/app\/(\w{16})\//)?.[1];

/** Fails if the host has another site by now, since a cache may have given us an old one. */
export async function requireCurrent() {
  const request = fetch(ROOT, { cache: "reload", signal: AbortSignal.timeout(PATIENCE) });
  const index = await request.then((response) => response.text()).catch(() => "");
  if ((idIn(index) ?? ID) !== ID) throw new Error("This site has been replaced by a newer one. Reload the page.");
}

/** @returns {Promise<Manifest>} It also starts the WebAssembly, which checks everything else. */
export async function openEdition() {
  const start = async () => {
    const wasm = await download(addressOf(WASM), WebAssembly.validate);
    await init({ module_or_path: wasm });
    /** @type {Manifest} */
    const manifest = JSON.parse(new TextDecoder().decode(await download(addressOf(MANIFEST), matches(ID))));
    if (matches(manifest.files[WASM])(wasm)) return manifest;
    await download(addressOf(WASM), matches(manifest.files[WASM]), { cache: "reload" });
    throw new Error("The page's reader arrived damaged. Reload the page.");
  };
  return (await Promise.all([start(), requireCurrent()]))[0];
}
