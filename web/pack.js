// A static site's pack: keeping it for use offline, and opening another from the disk.

import { byId, complain, onPress, typed } from "./dom.js";

/** @type {(bytes: number) => string} */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

/**
 * @param {import("./api.js").PackStore} store
 * @param {(opening: Promise<void>) => void} reopen Starts the page again on other tables.
 */
export async function offerPack(store, reopen) {
  const [keep, progress, file] = [byId("keep"), typed("progress", HTMLProgressElement), typed("file", HTMLInputElement)];
  byId("pack").hidden = false;
  store.onNotice = (notice) => (byId("host-notice").textContent = notice);
  onPress(byId("open-pack"), () => file.click());
  file.onchange = () => {
    const chosen = file.files?.[0];
    file.value = "";
    if (!chosen) return;
    reopen(store.open(chosen).then(() => void (byId("pack-status").textContent = `Reading ${chosen.name}, until the page is reloaded.`)));
  };

  async function drawStatus() {
    const { bytes, kept } = await store.status();
    keep.textContent = kept ? "Kept offline" : `Keep offline (${megabytes(bytes)})`;
    keep.ariaDisabled = String(kept);
    progress.value = Number(kept);
    byId("pack-status").textContent = kept ? "This page now works without a network." : "Values are fetched as they are needed.";
  }

  onPress(keep, async () => {
    keep.ariaDisabled = "true";
    try {
      await store.keep((share) => {
        progress.value = share;
        byId("pack-status").textContent = `Fetching: ${Math.floor(100 * share)}%.`;
      });
      reopen(Promise.resolve());
    } catch (error) {
      complain(error instanceof Error ? error.message : String(error));
    }
    await drawStatus();
  });
  await drawStatus().catch(() => {});
}
