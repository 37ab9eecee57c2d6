// The server renders the page. This sends its forms through the outbox, and moves on while there is no signal.

import * as outbox from "./outbox.js";

const LOOK_MS = 15_000;
const SECOND_TAP_MS = 700;
const PHOTO_SIDE = 1280;
const AFTER = { arrived: "arrived", collected: "done", delivered: "done", failed: "failed", retry: "open" };

const one = (selector, within = document) => within.querySelector(selector);
const each = (selector, within = document) => [...within.querySelectorAll(selector)];
const isOpen = (stop) => ["open", "arrived"].includes(stop.dataset.state);
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);

const route = one("main").dataset.route;
const played = new Set(); // the outbox's reports that the page shows already
let chosen, tag, signed, busy, again;
let reachable = true;

// What the page shows

async function show() {
  const reports = await outbox.all();
  for (const report of reports) {
    if (report.route !== route || played.has(report.n) || (report.refusal && !report.sent)) continue;
    played.add(report.n);
    play(report.fields);
  }
  if (route && !one(".panel:target")) showNextDoor();
  const count = reports.filter((report) => !report.sent && !report.refusal && report.fields.kind !== "seen").length;
  const waiting = count === 1 ? "1 report waits" : `${count} reports wait`;
  const text = count ? `No connection: ${waiting} on this phone` : "No connection: you can still report";
  Object.assign(one("#waiting"), { hidden: reachable || !(count || route), textContent: text });
  one("#refused").replaceChildren(...reports.filter((report) => report.refusal).map(refusal));
}

function play({ kind, delivery_id }) {
  if (kind === "seen") each("#change, mark").forEach((element) => element.remove());
  if (["left", "collected", "delivered", "failed"].includes(kind)) one("main").dataset.left = true;
  const stops = each(".stop").filter((stop) => delivery_id && stop.dataset.order === delivery_id);
  const stop = stops.find(kind === "retry" ? (it) => it.dataset.state === "failed" : isOpen);
  if (!stop || (kind === "collected" && stop.dataset.finish !== kind)) return;
  stop.dataset.state = AFTER[kind];
  stop.open = false;
  if (kind === "failed") stops.filter(isOpen).forEach((later) => later.remove());
  if (kind === "failed" && !one(".retry", stop)) {
    stop.append(one("#retry").content.cloneNode(true));
    one("[name=delivery_id]", stop).value = delivery_id;
  }
}

function showNextDoor() {
  const stops = each(".stop");
  const doors = stops.filter((stop) => stop.dataset.order);
  const open = doors.filter(isOpen);
  const door =
    open.find((stop) => stop.dataset.order === chosen) ?? open.find((stop) => stop.dataset.state === "arrived") ?? open[0];
  const shown = door ? [door] : [];
  for (let at = (door ? stops.indexOf(door) : stops.length) - 1; at >= 0 && !stops[at].dataset.order; at--) {
    if (isOpen(stops[at])) shown.unshift(stops[at]);
  }
  one("#next")?.replaceChildren(...shown.map(card));
  one("#progress").textContent = `${doors.length - open.length} of ${doors.length} done`;
  one("main").dataset.at = door?.dataset.state ?? "end";
  if (!door) return;
  for (const field of each("nav [name=delivery_id], .panel [name=delivery_id]")) field.value = door.dataset.order;
  for (const title of each(".door")) title.replaceChildren(...heading(door));
  for (const button of each(".finish")) button.textContent = "pickup" in door.dataset ? "Collected" : "Delivered";
  one("#done [name=kind]").value = door.dataset.finish;
  one(".reminders").replaceChildren(...each(".detail", door).map((detail) => detail.cloneNode(true)));
  if (one("#done").dataset.for !== door.dataset.order) clearPanels(); // no proof may go to another door
  one("#done").dataset.for = door.dataset.order;
}

const heading = (stop) => one("summary", stop).cloneNode(true).childNodes;

function card(stop) {
  const [article, title] = [made("article", { className: "card" }), made("h1")];
  title.append(...heading(stop));
  article.append(title, one(".facts", stop).cloneNode(true));
  return article;
}

function refusal(report) {
  const { kind, delivery_id = "" } = report.fields;
  const notice = made("section", { className: "notice" });
  const time = new Date(report.made).toTimeString().slice(0, 5);
  notice.append(
    made("h2", { textContent: `Tell the office: ${delivery_id} ${kind.replace("_", " ")} at ${time}` }),
    made("p", { textContent: report.refusal }),
    made("button", { textContent: "I have told them", onclick: () => outbox.remove(report).then(show) }),
  );
  return notice;
}

// Talking to the office

async function synchronise() {
  again = true;
  if (busy) return;
  busy = true;
  try {
    while (again) {
      again = false;
      reachable = (await outbox.send(route)) && (!route || (await refresh()));
      await show();
    }
  } finally {
    busy = false;
  }
}

async function refresh() {
  const sent = (await outbox.all()).filter((report) => report.sent && !report.refusal);
  const headers = tag && !sent.length ? { "If-None-Match": tag } : {};
  const answer = await outbox.ask(location.pathname, { headers });
  if (answer?.status === 404) location.reload();
  if (answer?.status !== 200 || one(".panel:target")) return Boolean(answer);
  const page = one("main", new DOMParser().parseFromString(answer.text, "text/html"));
  for (const details of each("details[open]")) one(`#${details.id}`, page)?.setAttribute("open", "");
  for (const report of sent) await outbox.remove(report);
  const news = one("#change:not(.first)", page) && one("#change", page).textContent !== one("#change")?.textContent;
  each("noscript", page).forEach((element) => element.remove());
  one("main").replaceWith(page);
  played.clear();
  tag = answer.tag;
  await show();
  if (one("#change.first")) await report(one("#change"));
  else if (news && one("#change")) {
    scrollTo(0, 0);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
  }
  return true;
}

// Reporting

async function report(form) {
  const { photo, ...fields } = Object.fromEntries(new FormData(form));
  const signature = form.matches("#done") && signed ? await blobOf(one("canvas"), "image/png") : null;
  await outbox.add(route, fields, { signature, photo: photo?.size ? await shrunk(photo) : null });
  if (fields.kind === "retry") chosen = fields.delivery_id;
  else if (fields.delivery_id && fields.kind !== "arrived") chosen = null;
  if (form.matches(".panel")) clearPanels();
  if (!form.matches(".first")) location.replace("#top");
  await show();
  synchronise();
}

const blobOf = (canvas, type) => new Promise((resolve) => canvas.toBlob(resolve, type, 0.85));

async function shrunk(photo) {
  const image = await createImageBitmap(photo).catch(() => null);
  if (!image) return photo; // the office will say what is wrong with it
  const scale = Math.min(1, PHOTO_SIDE / Math.max(image.width, image.height));
  const canvas = made("canvas", { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return blobOf(canvas, "image/jpeg");
}

function clearPanels() {
  each(".panel").forEach((form) => form.reset());
  clearSignature();
}

function clearSignature() {
  one("canvas").getContext("2d").clearRect(0, 0, one("canvas").width, one("canvas").height);
  signed = false;
}

function offerSignature() {
  const [canvas, pen] = [one("canvas"), one("canvas").getContext("2d")];
  const point = (event) => [event.offsetX, event.offsetY].map((at) => (at * canvas.width) / canvas.clientWidth);
  Object.assign(pen, { lineWidth: 5, lineCap: "round", lineJoin: "round" });
  canvas.onpointerdown = (event) => {
    pen.beginPath();
    pen.moveTo(...point(event));
  };
  canvas.onpointermove = (event) => {
    if (!event.buttons) return;
    pen.lineTo(...point(event));
    pen.stroke();
    signed = true;
  };
  one("#pad button").onclick = clearSignature;
  one("#pad").hidden = false;
}

async function submitted(event) {
  event.preventDefault();
  if (document.body.classList.contains("tapped")) return;
  document.body.classList.add("tapped"); // a second tap would land on the next stop's button
  try {
    await report(event.target);
  } catch {
    event.target.submit(); // the phone cannot store it, so it goes as a plain form
  }
  setTimeout(() => document.body.classList.remove("tapped"), SECOND_TAP_MS);
}

function clicked(event) {
  const link = event.target.closest('.choose, [href="#top"]');
  if (!link) return;
  event.preventDefault();
  if (link.matches(".choose")) {
    chosen = link.closest(".stop").dataset.order;
    link.closest(".stop").open = false;
    one("main").dataset.left = true;
  }
  location.replace("#top");
  show().then(synchronise);
}

if (location.hash) location.replace("#top"); // after a reload, an open panel may be for another door
await show(); // on a phone that keeps nothing this fails, and the plain forms stay in use
if (route) {
  offerSignature();
  document.addEventListener("submit", submitted);
  document.addEventListener("click", clicked);
  const worker = navigator.serviceWorker?.register("../worker.js", { scope: "./" });
  worker?.catch(() => null);
  navigator.serviceWorker?.addEventListener("controllerchange", () => {
    tag = null; // so that the whole page passes through the worker once
    synchronise();
  });
}
addEventListener("online", synchronise);
document.addEventListener("visibilitychange", () => document.hidden || synchronise());
setInterval(synchronise, LOOK_MS);
synchronise();
