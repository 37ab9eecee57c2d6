// Moves the page on by the reports that are still on the phone, as dispatch/reporting/driver/stops.py does
// for those that wait at the office.

export const one = (selector, within = document) => within.querySelector(selector);
export const each = (selector, within = document) => [...within.querySelectorAll(selector)];
export const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const isOpen = (stop) => ["open", "arrived"].includes(stop.dataset.state);
export const heading = (stop) => one("summary", stop).cloneNode(true).childNodes;

const OUTCOMES = ["collected", "delivered", "failed"];
const isIn = (...states) => (stop) => states.includes(stop.dataset.state);

// The driver's choice of the next stop outlasts a reload, and ends with that stop.
const nameOf = (stop) => `${one("main").dataset.route} ${stop.dataset.order ?? ""} ${stop.dataset.stop}`;
export const choose = (stop) => (localStorage.chosen = nameOf(stop));
const chosenStop = () => each(".stop[data-finish]").find((stop) => nameOf(stop) === localStorage.chosen);

export function play({ kind, delivery_id, stop: number, minutes }, time) {
  const main = one("main").dataset;
  const stops = each(".stop").filter(({ dataset }) => (number ? dataset.stop === number : delivery_id && dataset.order === delivery_id));
  const open = stops.filter(isOpen);
  if (kind !== "seen" && kind !== "proof") main.counted = false;
  if (["left", "left_earlier", "loaded", "arrived", ...OUTCOMES].includes(kind)) main.left = true;
  if (stops.length && kind !== "proof") for (const stop of each('[data-state="arrived"]')) stop.dataset.state = "open";

  if (kind === "seen") each("#change, mark").forEach((element) => element.remove());
  if (kind === "broken_down") main.broken = main.left = true;
  if (kind === "late") one("#delay .minutes").textContent = Number(one("#delay .minutes").textContent) + Number(minutes);
  if (kind === "arrived" && open.length) open[0].dataset.state = "arrived";
  if ((kind === "loaded" || OUTCOMES.includes(kind)) && open.length) finish(open, kind, time);
  if (kind === "retry" || kind === "taken_back") {
    const visited = stops.filter(kind === "retry" ? isIn("failed") : isIn("failed", "tried", "done"));
    for (const stop of [...visited.slice(-1), ...stops.filter(isIn("lapsed"))]) change(stop, "open");
  }
}

function finish([stop, ...later], kind, time) {
  if ("depot" in stop.dataset) {
    for (const unloaded of each('[data-finish="delivered"][data-state="failed"]')) unloaded.dataset.state = "tried";
  }
  change(stop, kind === "failed" ? "failed" : "done", time);
  for (const delivery of later) {
    if (kind === "failed") change(delivery, "lapsed");
    if (kind === "delivered") change(delivery, "done", time);
  }
  const visited = each(".stop[data-own]").filter((other) => other.dataset.order === stop.dataset.order);
  for (const pickup of visited.slice(0, -1)) delete pickup.dataset.own; // only the last report can be mended
}

function change(stop, state, time = "") {
  stop.dataset.state = state;
  stop.toggleAttribute("data-own", Boolean(time));
  one("time", stop).textContent = time;
}

export function nextStop() {
  const steps = each(".stop[data-finish]").filter(isOpen);
  const [call, chosen] = [steps.find((stop) => stop.dataset.finish === "loaded"), chosenStop()];
  for (const stop of steps) {
    stop.toggleAttribute("data-waits", stop !== call && Number(stop.dataset.trip) >= Number(call?.dataset.trip));
  }
  return steps.find((stop) => stop === chosen && !("waits" in stop.dataset)) ?? steps.find(isIn("arrived")) ?? steps[0];
}

export function showNextStop() {
  const [main, stops, step] = [one("main"), each(".stop"), nextStop()];
  if (step !== chosenStop() && localStorage.chosen?.startsWith(`${main.dataset.route} `)) localStorage.removeItem("chosen");
  const shown = step ? [step] : [];
  for (let at = (step ? stops.indexOf(step) : stops.length) - 1; at >= 0 && !stops[at].dataset.finish; at--) {
    if (isOpen(stops[at])) shown.unshift(stops[at]);
  }
  one("#next")?.replaceChildren(...shown.map(card));
  main.dataset.at = !step ? "end" : step.dataset.order ? step.dataset.state : "call";

  const doors = stops.filter((stop) => stop.dataset.order && stop.dataset.state !== "lapsed");
  one("#doors").textContent = doors.length;
  one("#finished").textContent = doors.length - doors.filter(isOpen).length;
  const delay = (one("#delay-so-far .minutes").textContent = one("#delay .minutes").textContent);
  one("#delay").hidden = one("#delay-so-far").hidden = delay === "0";
  if (!step) return;
  for (const field of each("nav [name=delivery_id], .there [name=delivery_id]")) field.value = step.dataset.order ?? "";
  for (const button of each("nav .finish")) button.textContent = step.dataset.success;
}

function card(stop) {
  const [article, title] = [made("article", { className: "card" }), made("h1")];
  title.append(...heading(stop));
  article.append(title, one(".facts", stop).cloneNode(true));
  return article;
}
