// Reports stay on the phone until the office has them. Each has an id, so sending one twice does no harm.

const PATIENCE_MS = 12_000;
const PICTURE_PATIENCE_MS = 60_000;
const TRY_LATER = [408, 429];

// iOS closes the connections of a tab in the background, so each use opens its own.
async function stored(mode, ask) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("routedesk");
    opening.onupgradeneeded = () => opening.result.createObjectStore("reports", { keyPath: "n", autoIncrement: true });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction("reports", mode, { durability: "strict" });
    const request = ask(transaction.objectStore("reports"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

export const all = () => stored("readonly", (reports) => reports.getAll());
export const remove = (report) => stored("readwrite", (reports) => reports.delete(report.n));
const put = (report) => stored("readwrite", (reports) => reports.put(report));

// The office's wall clock at a moment of the phone's, which may be wrong or in another time zone.
export function clock(moment, { withDay = false } = {}) {
  const ahead = Number(localStorage.officeAhead ?? -new Date(moment).getTimezoneOffset() * 60_000);
  const [then, now] = [new Date(moment + ahead), new Date(Date.now() + ahead)];
  const time = then.toISOString().slice(11, 16);
  if (!withDay || then.getUTCDate() === now.getUTCDate()) return time;
  return `${time} (${then.toLocaleDateString(document.documentElement.lang, { weekday: "long", timeZone: "UTC" })})`;
}

// Returns whether the report is safe, which on a full phone it is only once the office has it.
export async function add(route, title, fields, blobs) {
  const made = Date.now();
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const pictures = {};
  for (const [name, blob] of Object.entries(blobs)) if (blob) pictures[name] = await blob.arrayBuffer();
  const report = { route, title, url: location.pathname, made, fields: { ...fields, id }, pictures };
  return put(report).then(
    () => true,
    async () => (await post(report, pictures))?.status === 204,
  );
}

// Null if the office cannot be reached. A proxy or a hotspot may answer in its place.
export async function ask(url, options, patience = PATIENCE_MS) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), patience);
  try {
    // This also renews the browser's copy of the page, which is what a discarded tab comes back with.
    const response = await fetch(url, { ...options, cache: "no-cache", signal: stop.signal });
    const { status, headers } = response;
    if (status !== 413 && (!headers.has("X-Routedesk") || status >= 500 || TRY_LATER.includes(status))) return null;
    const now = headers.get("X-Routedesk-Clock");
    if (now) localStorage.officeAhead = Date.parse(`${now}Z`) - Date.now();
    return { status, tag: headers.get("ETag"), text: await response.text() };
  } catch {
    return null;
  }
}

// The oldest first, of every route. Returns whether the office could be reached.
export async function send(openRoute, withoutPicture) {
  for (const report of await all()) {
    if (report.route === openRoute && report.url !== location.pathname) {
      Object.assign(report, { url: location.pathname, refusal: null }); // the route has a new link
    }
    if (report.sent && report.route !== openRoute && !report.refusal) await remove(report);
    if (report.sent || report.refusal) continue;
    let answer = await post(report, report.pictures);
    if (answer && [413, 422].includes(answer.status) && Object.keys(report.pictures).length) {
      report.refusal = withoutPicture;
      answer = await post(report, {});
    }
    if (!answer) return false;
    if (answer.status === 204) await put({ ...report, sent: true, pictures: {} });
    else await put({ ...report, refusal: answer.text });
  }
  return true;
}

function post(report, pictures) {
  const files = Object.entries(pictures);
  const body = files.length ? new FormData() : new URLSearchParams();
  for (const [name, value] of Object.entries(report.fields)) body.set(name, value);
  for (const [name, bytes] of files) body.set(name, new Blob([bytes]), name);
  body.set("age_ms", Date.now() - report.made); // right even if the phone's clock is not
  const options = { method: "POST", body, headers: { Accept: "text/plain" } };
  return ask(report.url, options, files.length ? PICTURE_PATIENCE_MS : PATIENCE_MS);
}
