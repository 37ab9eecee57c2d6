// Keeps the last page of the route, so that it opens without a signal. Browsers allow this only over HTTPS.

const CACHE = "routedesk";
const FILES = ["page.css", "driver.js", "route.js", "panels.js", "outbox.js"];
const PATIENCE_MS = 4000;

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const fresh = fetched(request);
  event.waitUntil(fresh.catch(() => null));
  // The page's own look for changes must never be answered from the cache.
  event.respondWith(request.destination ? freshOrKept(request, fresh) : fresh);
});

async function fetched(request) {
  const response = await fetch(request);
  const [cache, path] = [await caches.open(CACHE), new URL(request.url).pathname];
  if (response.headers.has("X-Routedesk") && response.status === 404) await cache.delete(path);
  if (response.headers.has("X-Routedesk") && response.status === 200) {
    const isPage = (each) => /\/r\/[^/]+$/.test(each);
    for (const kept of isPage(path) ? await cache.keys() : []) {
      if (isPage(kept.url) && !kept.url.endsWith(path)) await cache.delete(kept);
    }
    await cache.put(path, response.clone());
  }
  return response;
}

async function freshOrKept(request, fresh) {
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => null), slow]);
  if (response?.headers.has("X-Routedesk") && response.status < 429) return response;
  return (await caches.match(new URL(request.url).pathname, { ignoreVary: true })) ?? fresh;
}
