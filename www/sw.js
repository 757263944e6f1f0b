// Keeps the page, and nothing else, so that it opens with the network off.
const CACHE = `tallyline ${self.registration.scope}`;
const PAGE = self.registration.scope;

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.add(PAGE)));
  self.skipWaiting();
});

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.mode !== "navigate" || ![PAGE, `${PAGE}index.html`].includes(origin + pathname)) return;
  // The network comes first, so that a new release is never hidden behind an old one.
  const fresh = fetch(PAGE).then(async (response) => {
    if (!response.ok) return (await caches.match(PAGE)) ?? response;
    await (await caches.open(CACHE)).put(PAGE, response.clone());
    return response;
  });
  event.respondWith(fresh.catch(() => caches.match(PAGE)));
});
