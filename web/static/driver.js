// The server renders the page. This sends its forms through the outbox, and keeps the page up to date.

import * as outbox from "./outbox.js";
import * as panels from "./panels.js";
import { choose, each, made, nextStop, one, play, showNextStop } from "./route.js";

const LOOK_MS = 15_000;
const SECOND_TAP_MS = 700;
const SLOW_MS = 1500;

const route = one("main").dataset.route; // a page that only refuses has none, and still sends what waits
const words = { ...one("#waiting").dataset, ...one("#refused").dataset };
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const lastHeard = () => (localStorage.heardOf === route ? Number(localStorage.heardAt) : 0); // in any tab
let played = 0; // the number in the outbox of the last report that the page shows
let tag, busy, again, guard;
let reachable = true;
let heard = lastHeard(); // when this tab's route came from the office

// What the page shows

async function show() {
  const reports = await outbox.all();
  if (route) catchUp(reports);
  showConnection(reports.filter((report) => !report.sent && !report.refusal));
  one("#refused").replaceChildren(...reports.filter((report) => report.refusal).map(refusal));
}

function catchUp(reports) {
  const own = reports.filter((report) => report.route === route && (report.sent || !report.refusal));
  played = Math.max(played, own.find((report) => report.fields.id === one("main").dataset.last)?.n ?? 0);
  for (const report of own.filter(({ n }) => n > played)) {
    play(report.fields, outbox.clock(report.made));
    played = report.n;
  }
  showNextStop();
}

function showConnection(waiting) {
  const count = waiting.filter((report) => report.fields.kind !== "seen").length;
  const slow = count && Math.abs(Date.now() - waiting[0].made) >= SLOW_MS;
  const sentences = reachable ? [slow && words.sending] : [count ? words.waiting : route && words.offline];
  if (!reachable && route && heard) sentences.push(words.since);
  const text = filled(sentences.filter(Boolean).join(" "), { count, time: outbox.clock(heard, { withDay: true }) });
  Object.assign(one("#waiting"), { hidden: !text, textContent: text });
}

function refusal(report) {
  const notice = made("section", { className: "notice" });
  const title = report.title ?? `${report.fields.delivery_id ?? ""} ${report.fields.kind}`;
  notice.append(
    made("h2", { textContent: filled(words.title, { report: title, time: outbox.clock(report.made) }) }),
    made("p", { textContent: report.refusal }),
    made("button", { textContent: words.told, onclick: () => outbox.remove(report).then(show) }),
  );
  return notice;
}

// A tap that was meant for what stood there a moment ago must not land on what has taken its place.
function ignoreTaps() {
  document.body.classList.add("tapped");
  clearTimeout(guard);
  guard = setTimeout(() => document.body.classList.remove("tapped"), SECOND_TAP_MS);
}

function alertDriver(within) {
  within.scrollTo(0, 0);
  ignoreTaps();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
}

// Talking to the office

async function synchronise() {
  again = true;
  if (busy) return;
  busy = true;
  try {
    while (again) {
      again = false;
      reachable = (await outbox.send(route, words.withoutPicture)) && (!route || (await refresh()));
      await show();
    }
  } finally {
    busy = false;
  }
}

async function refresh() {
  const sent = (await outbox.all()).filter((report) => report.sent && !report.refusal);
  const answer = await outbox.ask(location.pathname);
  if (answer?.status === 404 && !panels.openPanel()) location.reload();
  if (!answer && lastHeard() > heard) await takeFromOtherTab();
  if (answer?.status !== 200) return Boolean(answer);
  Object.assign(localStorage, { heardOf: route, heardAt: (heard = Date.now()) });
  if (answer.tag !== tag || sent.length) await replacePage(answer.text);
  tag = answer.tag;
  for (const report of sent) await outbox.remove(report);
  return true;
}

// That tab has sent reports and fetched a newer page, of which the browser has kept a copy.
async function takeFromOtherTab() {
  const kept = await fetch(location.pathname, { cache: "only-if-cached", mode: "same-origin" }).catch(() => null);
  if (!kept?.ok) return;
  [heard, tag] = [lastHeard(), null];
  await replacePage(await kept.text());
}

async function replacePage(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  if (page.documentElement.lang !== document.documentElement.lang && !panels.openPanel()) location.reload();
  const reports = await outbox.all();
  catchUp(reports);
  const [main, news, step] = [one("main", page), one("#change.news")?.textContent, nextStop()?.id];
  for (const details of each("main details[id][open]")) one(`#${details.id}`, main)?.setAttribute("open", "");
  each("noscript", main).forEach((element) => element.remove());
  one("main").replaceWith(main);
  played = 0;
  catchUp(reports);
  const fresh = one("#change.news") && one("#change.news").textContent !== news;
  if (panels.follow()) alertDriver(panels.openPanel());
  if (fresh || nextStop()?.id !== step) alertDriver(window);
}

// Reporting

async function submitted(event) {
  event.preventDefault();
  if (document.body.classList.contains("tapped") || document.body.inert) return;
  const form = event.target;
  const { photo, ...fields } = Object.fromEntries(new FormData(form));
  const title = [fields.delivery_id, event.submitter.textContent].filter(Boolean).join(" ");
  const stop = form.closest(".stop") ?? one(`#stop-${form.dataset.bound}`);
  document.body.inert = true;
  const safe = await panels
    .picturesOf(form)
    .then((pictures) => outbox.add(route, title, fields, pictures))
    .finally(() => (document.body.inert = false));
  if (!safe) return alert(words.unsaved);
  if (stop) stop.open = false;
  if (form.matches(".panel")) panels.clear(form);
  ignoreTaps();
  location.replace("#top");
  setTimeout(show, SLOW_MS);
  await show().finally(synchronise);
  if (!["retry", "taken_back"].includes(fields.kind)) return;
  choose(stop);
  showNextStop();
}

function clicked(event) {
  const link = event.target.closest('a[href^="?stop="], a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  const stop = link.closest(".stop") ?? nextStop();
  if (link.hash !== "#top") {
    panels.open(one(link.hash), stop);
    if (link.hash === "#place") panels.locate(one(link.hash));
    return panels.follow();
  }
  if (link.matches(".choose")) {
    choose(stop);
    stop.open = false;
  }
  location.replace("#top");
  ignoreTaps();
  showNextStop();
}

if (location.hash) location.replace("#top"); // after a reload, only its draft says which door a form was for
await show(); // on a phone that keeps nothing this fails, and the plain forms stay in use
if (route) {
  panels.prepare();
  await panels.restoreDraft();
  document.addEventListener("submit", submitted);
  document.addEventListener("click", clicked);
  document.addEventListener("visibilitychange", panels.keepDraft);
  navigator.serviceWorker?.register("../worker.js", { scope: "./" }).catch(() => null);
  navigator.serviceWorker?.addEventListener("controllerchange", synchronise); // so that it gets the page
}
addEventListener("online", synchronise);
document.addEventListener("visibilitychange", () => document.hidden || synchronise());
setInterval(synchronise, LOOK_MS);
synchronise();
