// The service worker of a page that is kept offline. It asks the host for the index first, so that a
// newer site is seen. The other files are named by their content, so the copy is as good as the host's.

/** How long a poor connection gets before the copy is used, in milliseconds. */
const PATIENCE = 4000;

/** @typedef {{ request: Request, respondWith: (response: Promise<Response>) => void }} FetchEvent */
/** @typedef {{ registration: { scope: string }, skipWaiting: () => void, oninstall: () => void, onfetch: (event: FetchEvent) => void }} Scope */
const scope = /** @type {Scope} */ (/** @type {unknown} */ (globalThis));

/** @type {(request: Request) => Promise<Response>} */
async function answer(request) {
  const options = { cacheName: `morris ${scope.registration.scope}`, ignoreSearch: true };
  const copy = await caches.match(request.url.replace(/index\.html(?=\?|$)/, ""), options).catch(() => undefined);
  if (!copy) return fetch(request);
  if (request.mode !== "navigate") return copy;
  /** @type {Promise<null>} */
  const timeout = new Promise((done) => setTimeout(done, PATIENCE, null));
  const fresh = await Promise.race([fetch(request).catch(() => null), timeout]);
  return fresh && fresh.status < 400 ? fresh : copy;
}

scope.oninstall = () => scope.skipWaiting();
scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const { url, cache, mode, destination } = event.request;
  // Pieces have their own store, and what the page asks for afresh must come from the host.
  const isAfresh = cache === "reload" && mode !== "navigate" && destination === "";
  if (!url.startsWith(`${scope.registration.scope}data/`) && !isAfresh) event.respondWith(answer(event.request));
};
