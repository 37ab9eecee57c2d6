// Reports stay on the phone until the office has them. Each has an id, so sending one twice does no harm.

const PATIENCE_MS = 45_000;

const store = new Promise((resolve, reject) => {
  const opening = indexedDB.open("routedesk");
  opening.onupgradeneeded = () => opening.result.createObjectStore("reports", { keyPath: "n", autoIncrement: true });
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function stored(mode, ask) {
  const transaction = (await store).transaction("reports", mode, { durability: "strict" });
  const request = ask(transaction.objectStore("reports"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const all = () => stored("readonly", (reports) => reports.getAll());
export const remove = (report) => stored("readwrite", (reports) => reports.delete(report.n));
const put = (report) => stored("readwrite", (reports) => reports.put(report));

export async function add(route, fields, blobs) {
  const made = Date.now();
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const pictures = {};
  for (const [name, blob] of Object.entries(blobs)) if (blob) pictures[name] = await blob.arrayBuffer();
  await put({ route, url: location.pathname, made, fields: { ...fields, id }, pictures });
}

// Null if the office cannot be reached. A proxy or a hotspot may answer in its place.
export async function ask(url, options) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url, { ...options, cache: "no-store", signal: stop.signal });
    const { status, headers } = response;
    const answered = status === 413 || (headers.has("X-Routedesk") && status < 500 && status !== 429);
    return answered ? { status, tag: headers.get("ETag"), text: await response.text() } : null;
  } catch {
    return null;
  }
}

// The oldest first, of every route. Returns whether the office could be reached.
export async function send(openRoute) {
  for (const report of await all()) {
    if (report.route === openRoute && report.url !== location.pathname) {
      Object.assign(report, { url: location.pathname, refusal: null }); // the route has a new link
    }
    if (report.sent && report.route !== openRoute && !report.refusal) await remove(report);
    if (report.sent || report.refusal) continue;
    let answer = await post(report, report.pictures);
    if (answer && [413, 422].includes(answer.status) && Object.keys(report.pictures).length) {
      report.refusal = "It was sent without its picture, which could not be taken.";
      answer = await post(report, {});
    }
    if (!answer) return false;
    if (answer.status === 204) await put({ ...report, sent: true, pictures: {} });
    else await put({ ...report, refusal: answer.text });
  }
  return true;
}

function post(report, pictures) {
  const body = new FormData();
  for (const [name, value] of Object.entries(report.fields)) body.set(name, value);
  for (const [name, bytes] of Object.entries(pictures)) body.set(name, new Blob([bytes]), name);
  body.set("age_ms", Date.now() - report.made); // right even if the phone's clock is not
  return ask(report.url, { method: "POST", body, headers: { Accept: "text/plain" } });
}
