// The forms that cover the page. One about a stop is bound to the stop for which it was opened, whatever
// becomes of the route meanwhile.

import { each, heading, isOpen, made, one } from "./route.js";

const PHOTO_SIDE = 1280;
const COARSEST_POSITION_M = 200;

export const openPanel = () => one(".panel:target");
const orderOf = (form) => form.delivery_id?.value; // a load has none
const stopOf = (form) =>
  each(".stop[data-finish]").find(({ dataset }) => dataset.order === orderOf(form) && dataset.stop === form.dataset.bound);
const fits = (form, stop) => stop && (form.matches("#proof, #mistake") ? "own" in stop.dataset : isOpen(stop));
const idOf = (form) => form.getAttribute("id"); // `form.id` is its field of that name
const typedIn = (form) => each("input:not([type=hidden], [type=file])", form);

export function open(form, stop) {
  if (form.matches(".of-stop")) {
    if (stopOf(form) !== stop) clear(form); // no proof may go to another door
    form.dataset.bound = stop.dataset.stop;
    if (form.stop) form.stop.value = stop.dataset.stop;
    else form.delivery_id.value = stop.dataset.order;
    describe(form, stop);
  }
  location.hash = idOf(form);
}

function describe(form, stop) {
  one(".door", form).replaceChildren(...heading(stop));
  one(".about", form).replaceChildren(one(".reminders", stop).cloneNode(true));
  one(".finish", form)?.replaceChildren(stop.dataset.success);
  if (form.parcels) form.parcels.value = stop.dataset.parcels;
  if (!form.matches("#done")) return;
  form.kind.value = stop.dataset.finish;
  const [exchange, fields] = [one(".exchange", form), one("template", stop)];
  if (exchange.dataset.from === fields.innerHTML) return;
  const entries = entriesOf(form);
  exchange.replaceChildren(fields.content.cloneNode(true));
  exchange.dataset.from = fields.innerHTML;
  fill(form, entries);
}

// Tell an open form what has become of its stop. Returns whether that is news.
export function follow() {
  const form = openPanel();
  if (!form?.matches(".of-stop")) return false;
  const [stop, warning] = [stopOf(form), one(".warning", form)];
  const before = warning.textContent;
  const items = each("#change .item").filter((item) => form.stop || item.dataset.order === orderOf(form));
  warning.replaceChildren(...items.map((item) => item.cloneNode(true)));
  if (fits(form, stop)) describe(form, stop);
  else if (!items.length) warning.append(made("p", { textContent: warning.dataset.gone }));
  return Boolean(warning.textContent) && warning.textContent !== before;
}

export function clear(form) {
  form.reset();
  delete form.dataset.bound;
  delete one(".exchange", form)?.dataset.from;
  one(".warning", form)?.replaceChildren();
  each("canvas", form).forEach(wipe);
  if (form.lat) place(form, "idle");
}

export async function picturesOf(form) {
  const [canvas, photo] = [one("canvas[data-signed]", form), form.photo?.files[0]];
  return { signature: canvas && (await blobOf(canvas, "image/png")), photo: photo && (await shrunk(photo)) };
}

// What the driver has entered. Opening the camera can discard the tab, so it is kept when the page is hidden.

function entriesOf(form) {
  const changed = (field) => (field.type === "radio" ? field.checked : field.value !== field.defaultValue);
  return Object.fromEntries(typedIn(form).filter(changed).map((field) => [field.name, field.value]));
}

function fill(form, entries) {
  for (const field of typedIn(form).filter(({ name }) => name in entries)) {
    if (field.type === "radio") field.checked = field.value === entries[field.name];
    else field.value = entries[field.name];
    field.closest("details")?.setAttribute("open", "");
  }
}

export function keepDraft() {
  const form = one(".of-stop:target");
  if (!form) return sessionStorage.removeItem(location.pathname);
  const signature = one("canvas[data-signed]", form)?.toDataURL().split(",")[1];
  const draft = { id: idOf(form), stop: form.dataset.bound, order: orderOf(form), entries: entriesOf(form), signature };
  sessionStorage.setItem(location.pathname, JSON.stringify(draft));
}

export async function restoreDraft() {
  const draft = JSON.parse(sessionStorage.getItem(location.pathname));
  const [form, stop] = draft ? [one(`#${draft.id}`), one(`#stop-${draft.stop}`)] : [];
  if (!form || !fits(form, stop) || stop.dataset.order !== draft.order) return;
  open(form, stop);
  fill(form, draft.entries);
  if (!draft.signature) return;
  const bytes = Uint8Array.from(atob(draft.signature), (character) => character.charCodeAt(0));
  one("canvas", form).getContext("2d").drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
  one("canvas", form).dataset.signed = "";
}

// Pictures

const blobOf = (canvas, type) => new Promise((resolve) => canvas.toBlob(resolve, type, 0.85));

async function shrunk(photo) {
  const image = await createImageBitmap(photo).catch(() => null);
  if (!image) return photo; // the office will say what is wrong with it
  const scale = Math.min(1, PHOTO_SIDE / Math.max(image.width, image.height));
  const canvas = made("canvas", { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return blobOf(canvas, "image/jpeg");
}

function wipe(canvas) {
  canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
  delete canvas.dataset.signed;
}

function offerSignature(pad) {
  const [canvas, pen] = [one("canvas", pad), one("canvas", pad).getContext("2d")];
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
    canvas.dataset.signed = "";
  };
  one("button", pad).onclick = () => wipe(canvas);
  pad.hidden = false;
}

// The phone's position, which a browser gives only over HTTPS, and only when the driver asks for it.

function place(form, state, { latitude = "", longitude = "" } = {}) {
  [form.lat.value, form.lon.value] = [latitude, longitude];
  one(".locate", form).textContent = one(".locate", form).dataset[state];
}

export function locate(form) {
  place(form, "looking");
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => (coords.accuracy <= COARSEST_POSITION_M ? place(form, "found", coords) : place(form, "failed")),
    () => place(form, "failed"),
    { enableHighAccuracy: true, timeout: 20_000 },
  );
}

// Less is paid for less, so the amount that was filled in must be typed anew.
function askForCash({ target }) {
  const cash = target.form.cash_received;
  if (target.name.startsWith("returned.") && cash?.required && !cash.dataset.typed) cash.value = "";
  if (target === cash) cash.dataset.typed = true;
}

export function prepare() {
  one("#done").oninput = askForCash;
  each(".pad").forEach(offerSignature);
  for (const button of each(".locate")) button.onclick = () => locate(button.form);
  document.body.classList.toggle("has-position", isSecureContext && "geolocation" in navigator);
  for (const form of each(".of-stop")) clear(form);
}
