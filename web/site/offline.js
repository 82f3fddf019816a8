// The service worker of a page that is kept offline. It asks the host first, so that a newer site
// is seen, and falls back on the copy that "Keep offline" made.

/** How long a poor connection gets before the copy is used, in milliseconds. */
const PATIENCE = 2000;
/** Once the host has failed, the rest of the page comes from the copy for so long. */
const RESPITE = 30_000;

/** @typedef {{ request: Request, respondWith: (response: Promise<Response>) => void }} FetchEvent */
/** @typedef {{ registration: { scope: string }, skipWaiting: () => void, oninstall: () => void, onfetch: (event: FetchEvent) => void }} Scope */
const scope = /** @type {Scope} */ (/** @type {unknown} */ (globalThis));
let failedAt = 0;

/** @type {(request: Request) => Promise<Response>} */
async function answer(request) {
  const cache = await caches.open(`morris ${scope.registration.scope}`);
  const copy = await cache.match(request.url.replace(/index\.html(?=\?|$)/, ""), { ignoreSearch: true });
  if (!copy) return fetch(request);
  if (Date.now() - failedAt < RESPITE) return copy;
  /** @type {Promise<null>} */
  const timeout = new Promise((done) => setTimeout(done, PATIENCE, null));
  const fresh = await Promise.race([fetch(request).catch(() => null), timeout]);
  if (fresh?.ok) return fresh;
  failedAt = Date.now();
  return copy;
}

scope.oninstall = () => scope.skipWaiting();
scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const { url, cache } = event.request;
  // The pack has its own store, and a new copy must come from the host.
  const isNewCopy = cache === "reload" && event.request.destination === "";
  if (!url.startsWith(`${scope.registration.scope}data/`) && !isNewCopy) event.respondWith(answer(event.request));
};
