// A static site's pack: keeping it for use offline, and opening another from the disk.

import { untilStopped } from "./api.js";
import { byId, complain, megabytes, onPress, typed } from "./dom.js";
import { track } from "./queue.js";

/**
 * @param {import("./api.js").PackStore} store
 * @param {(opening: Promise<void>) => void} reopen Starts the page again on other tables.
 */
export function offerPack(store, reopen) {
  const [keep, progress, file] = [byId("keep"), typed("progress", HTMLProgressElement), typed("file", HTMLInputElement)];
  /** @type {AbortController | null} Set while the pack is being fetched. */
  let keeping = null;
  let [wasKept, isCleared] = [false, false];

  /** The browser may clear the copy, and another tab may make it, so the answer is never remembered. */
  async function drawStatus() {
    const { bytes, share, kept, isLasting } = await store.status(untilStopped());
    if (keeping) return;
    [wasKept, isCleared] = [kept, !kept && (wasKept || isCleared)];
    keep.textContent = kept ? "Kept offline" : `Keep offline (${megabytes(bytes)})`;
    keep.ariaDisabled = String(kept);
    byId("unkeep").hidden = !kept;
    progress.value = share;
    const caution = isLasting ? "" : " The browser may clear it when space is short, or after a week without a visit.";
    const online = `${isCleared ? "The browser has cleared the copy. " : ""}Values are fetched as they are needed.`;
    byId("pack-status").textContent = kept ? `This page now works without a network.${caution}` : online;
    byId("pack").hidden = false;
  }
  const look = () => drawStatus().catch(() => {});

  /** @param {number} share */
  function drawProgress(share) {
    progress.value = share;
    byId("pack-status").textContent = `Fetching: ${Math.floor(100 * share)}%. What has arrived is kept, even if you stop.`;
  }

  onPress(keep, async () => {
    if (keeping) return keeping.abort();
    const { signal } = (keeping = new AbortController());
    keep.textContent = "Stop";
    complain(null);
    await store.keep(drawProgress, signal).catch((error) => signal.aborted || complain(error.message, { label: "Try again", act: () => keep.click() }));
    keeping = null;
    await look();
  });

  onPress(byId("unkeep"), () => {
    wasKept = false;
    keep.focus();
    track(store.drop().then(look));
  });

  onPress(byId("open-pack"), () => file.click());
  file.onchange = () => {
    const chosen = file.files?.[0];
    file.value = "";
    if (!chosen) return;
    reopen(store.open(chosen).then(() => void (byId("opened").textContent = `Reading ${chosen.name}, until the page is reloaded.`)));
  };

  store.onCleared = look;
  window.addEventListener("focus", look);
  document.addEventListener("visibilitychange", () => document.hidden || look());
  track(look());
}
