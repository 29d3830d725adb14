// Serves the site from the browser's cache when there is no connection. `warpwalk site` puts `site` before this.
declare const site: { version: string; files: string[] };
declare const self: ServiceWorkerGlobalScope;
export {};

const { scope } = self.registration;
const cacheName = `warpwalk ${scope}`;
const isCompiler = (path: string): boolean => path.startsWith("parts/clang-");
// These have their contents' hash in their names, so they outlast a new version of the site.
const isHashed = (path: string): boolean => path.startsWith("parts/") && path !== "parts/course.js";
const keyOf = (path: string): string => scope + path + (isHashed(path) ? "" : `?${site.version}`);

async function keep(paths: string[]): Promise<void> {
  const cache = await caches.open(cacheName);
  await Promise.all(
    paths.map(async (path) => {
      if (!(await cache.match(keyOf(path)))) await cache.add(keyOf(path));
    }),
  );
}

async function has(paths: string[]): Promise<boolean> {
  const kept = new Set((await (await caches.open(cacheName)).keys()).map(({ url }) => url));
  return paths.every((path) => kept.has(keyOf(path)));
}

async function dropOldFiles(): Promise<void> {
  const cache = await caches.open(cacheName);
  const wanted = new Set(site.files.map(keyOf));
  await Promise.all((await cache.keys()).filter(({ url }) => !wanted.has(url)).map((request) => cache.delete(request)));
}

// The page itself comes from the network if it can, so that a new version shows at once.
async function respond(request: Request, path: string): Promise<Response> {
  const cache = await caches.open(cacheName);
  const kept = await cache.match(isHashed(path) ? keyOf(path) : request.url);
  if (kept && request.mode !== "navigate") return kept;
  try {
    return await fetch(request);
  } catch {
    // A copy, since a navigation refuses a response that was redirected, as some hosts do with index.html.
    const last = await cache.match(keyOf(path));
    return last ? new Response(last.body, last) : Response.error();
  }
}

self.addEventListener("install", (event) => {
  event.waitUntil(keep(site.files.filter((path) => !isCompiler(path))).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(dropOldFiles().then(() => self.clients.claim()));
});

self.addEventListener("message", (event) => {
  const compiler = site.files.filter(isCompiler);
  const wanted = (event.data as { withCompiler: boolean }).withCompiler ? compiler : [];
  event.waitUntil(
    keep(wanted)
      .catch(() => undefined)
      .then(async () => {
        event.ports[0]?.postMessage(await has(compiler));
      }),
  );
});

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = (origin + pathname).slice(scope.length) || "index.html";
  if ((origin + pathname).startsWith(scope) && site.files.includes(path))
    event.respondWith(respond(event.request, path));
});
