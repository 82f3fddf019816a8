// Getting a file from a host that may be slow, fail, or answer with something else.

/** The pauses before each further try, in milliseconds. */
const PAUSES = [300, 1200];
/** The longest pause that a host may ask for. */
const LONGEST_PAUSE = 60_000;
/** A request has stalled once no request has had a byte for so many milliseconds. */
const PATIENCE = 8000;

/** The address of the site. This file is in `app/ID/` there. */
export const ROOT = new URL("../../", import.meta.url);
/** What the page is told of its traffic. */
export const traffic = { bytes: 0, heardAt: 0, onBytes: () => {} };

/** What a player is told of a host that does not give a file. */
const UNWELL = "Try again in a while. The site's host has a fault";

/** No answer at all. */
class Silence extends Error {}

/** A host's answer in place of a file. */
class Refusal extends Error {
  /**
   * @param {URL} address
   * @param {Response} response
   */
  constructor(address, { status, headers }) {
    super(`${UNWELL}: it answers ${status} for ${shortName(address)}.`);
    /** How many milliseconds the host asks us to wait. */
    this.pause = Math.min(1000 * Number(headers.get("retry-after")) || 0, LONGEST_PAUSE);
  }
}

/** @type {(address: URL, cache: RequestCache) => Promise<Uint8Array<ArrayBuffer>>} */
async function attempt(address, cache) {
  const [controller, startedAt] = [new AbortController(), Date.now()];
  const watch = setInterval(() => Date.now() > Math.max(startedAt, traffic.heardAt) + PATIENCE && controller.abort(), 500);
  const cause = () => (controller.signal.aborted ? "The host has stopped answering." : "The network failed.");
  const lost = () => Promise.reject(new Silence(`${cause()} Check your connection, and try again.`));
  try {
    const response = await fetch(address, { cache, signal: controller.signal }).catch(lost);
    if (!response.ok || !response.body) throw new Refusal(address, response);
    const [reader, parts] = [response.body.getReader(), /** @type {Uint8Array[]} */ ([])];
    for (let part; (part = (await reader.read().catch(lost)).value); ) {
      parts.push(part);
      Object.assign(traffic, { bytes: traffic.bytes + part.length, heardAt: Date.now() }).onBytes();
    }
    return joined(parts);
  } finally {
    clearInterval(watch);
  }
}

/** @type {(address: URL) => string} */
const shortName = (address) => address.href.slice(ROOT.href.length);

/** @type {(parts: Uint8Array[]) => Uint8Array<ArrayBuffer>} */
export function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/**
 * @typedef {object} Options
 * @property {RequestCache} [cache]
 * @property {() => boolean} [isWanted]
 * @property {number} [outage] For so many milliseconds, tries that get no answer do not count.
 */

/**
 * The bytes of a file, once they have passed a check. Further tries go past the browser's cache.
 * @param {URL} address
 * @param {(bytes: Uint8Array<ArrayBuffer>) => boolean} isRight
 * @param {Options} [options]
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function download(address, isRight, { cache = "default", isWanted = () => true, outage = 0 } = {}) {
  const patientUntil = Date.now() + outage;
  for (let tries = 0; ; tries += 1) {
    try {
      const bytes = await attempt(address, tries > 0 && cache === "default" ? "reload" : cache);
      if (isRight(bytes)) return bytes;
      throw new Error(`${UNWELL}: it sends something else in place of ${shortName(address)}.`);
    } catch (error) {
      if (error instanceof Silence && Date.now() < patientUntil) tries = Math.min(tries, PAUSES.length - 1);
      if (tries === PAUSES.length || !isWanted()) throw error;
      const pause = Math.max(PAUSES[tries], error instanceof Refusal ? error.pause : 0);
      await new Promise((done) => setTimeout(done, pause));
    }
  }
}
