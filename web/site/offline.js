// The service worker of a page that is kept offline. It asks the host for the index first, so that a
// newer site is seen. The other files are named by their content, so the copy is as good as the host's.

/** How long a poor connection gets before the copy is used, in milliseconds. */
const PATIENCE = 4000;
/** The pieces of a newer site that are looked for, to see whether it has all been uploaded. */
const TRIED_PIECES = 8;

/** @typedef {{ request: Request, respondWith: (response: Promise<Response> | Response) => void }} FetchEvent */
/** @typedef {{ skipWaiting: () => void, oninstall: () => void, onfetch: (event: FetchEvent) => void }} Scope */
const scope = /** @type {Scope} */ (/** @type {unknown} */ (globalThis));
const SITE = new URL(".", location.href).href;

/** @type {(address: string) => Promise<Response | undefined>} */
const copyOf = (address) => caches.match(address, { cacheName: `morris ${SITE}` }).catch(() => undefined);

/** @type {(index: Response) => Promise<string | undefined>} The folder of the scripts that an index names. */
const appOf = async (index) => (await index.clone().text()).match(/app\/\w{16}\//)?.[0];

/** @type {(path: string) => Promise<boolean>} Some hosts answer for a missing file with a page. */
async function isHosted(path) {
  const { ok, headers } = await fetch(SITE + path, { method: "HEAD", cache: "no-store" });
  return ok && !headers.get("content-type")?.includes("html");
}

/** @type {(app: string) => Promise<boolean>} */
async function isUploaded(app) {
  /** @type {import("./edition.js").Manifest} */
  const { files, data } = await (await fetch(`${SITE}${app}manifest.json`, { cache: "no-store" })).json();
  const names = data.pack.names.match(/.{16}/g) ?? [];
  const pieces = names.filter((_, at) => at % Math.ceil(names.length / TRIED_PIECES) === 0);
  const paths = [...Object.keys(files).map((name) => app + name), ...pieces.map((name) => `data/${name}.bin`)];
  return (await Promise.all(paths.map(isHosted))).every(Boolean);
}

/** @type {(request: Request, copy: Response) => Promise<Response>} The host's index, unless its site would not work. */
async function fresher(request, copy) {
  const fresh = await fetch(request);
  if (fresh.type === "opaqueredirect") return fresh;
  const app = await appOf(fresh);
  return fresh.ok && app && (app === (await appOf(copy)) || (await isUploaded(app))) ? fresh : copy;
}

/** @type {(request: Request) => Promise<Response>} */
async function index(request) {
  const copy = await copyOf(SITE);
  if (!copy) return fetch(request);
  /** @type {Promise<Response>} */
  const timeout = new Promise((done) => setTimeout(done, PATIENCE, copy));
  return Promise.race([fresher(request, copy).catch(() => copy), timeout]);
}

scope.oninstall = () => scope.skipWaiting();
scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  const address = origin + pathname;
  // Pieces have their own store, and what the page asks for afresh must come from the host.
  const isAfresh = request.cache === "reload" && request.destination === "";
  if (`${address}/` === SITE) event.respondWith(Response.redirect(SITE + search));
  else if ([SITE, `${SITE}index.html`].includes(address)) event.respondWith(index(request));
  else if (address.startsWith(`${SITE}app/`) && !isAfresh) event.respondWith(copyOf(address).then((copy) => copy ?? fetch(request)));
};
