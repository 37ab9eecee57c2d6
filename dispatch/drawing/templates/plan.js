// What is chosen and pointed at, and where the chart comes from: the page itself, or its host.

const INLINE_HEIGHT = 560;
const state = { chart: null, lane: null, previewed: null, pointed: null, picked: null, colours: {} };
const context = {}, prefersDark = matchMedia("(prefers-color-scheme: dark)");

const listener = {
  choose(lane) {
    Object.assign(state, { lane: state.chart.one_route ? state.chart.lanes[0] : lane, previewed: null, pointed: null, picked: null });
    panel.draw();
    byId("panel").scrollTop = 0;
    map.fit();
  },
  preview(lane) {
    state.previewed = lane;
    map.redraw();
  },
  point(mark) {
    if (mark === state.pointed) return;
    state.pointed = mark;
    map.redraw();
  },
  // A stop brings out its lane, and leaves the map where it is.
  pick(mark) {
    state.picked = mark;
    if (mark && mark.lane !== state.lane) {
      Object.assign(state, { lane: mark.lane, previewed: null, pointed: null });
      map.fitted = false;
      panel.draw();
    }
    if (mark?.spot) map.bringIntoView(mark.spot);
    panel.markPicked();
    map.redraw();
  },
  drawn: () => showCard(state.pointed ?? state.picked),
};
const map = new PlanMap(document.querySelector("canvas"), state, listener);
const panel = new Panel(byId("panel"), state, listener);

// Beside the stop, or in the map's corner if that is not in view.
function showCard(mark) {
  const card = byId("card");
  card.hidden = !mark;
  if (!mark) return;
  const [arrival, start, end] = mark.times ?? [];
  const lines = [
    mark.address,
    dotted(mark.times && `${clock(start)} to ${clock(end)}`, start > arrival && `waits ${start - arrival} min`),
    mark.window && `Window ${mark.window}`,
    mark.remark,
  ];
  const source = dotted(mark.order && `Order ${mark.order}`, mark.number && `stop ${mark.number} of ${mark.lane.name}`);
  const paragraphs = lines.filter(Boolean).map((line) => element("p", "", line));
  card.replaceChildren(element("b", "", mark.title), ...paragraphs, element("p", "muted", source));
  const spot = mark.spot && map.place(mark.spot), [x, y] = spot && map.inView(spot) ? spot : [-8, -8];
  const box = map.canvas.getBoundingClientRect();
  const beside = (at, size, room) => Math.max(4, at + 16 + size < room ? at + 16 : at - 16 - size);
  card.style.left = `${beside(box.left + x, card.offsetWidth, Math.max(box.right, card.offsetWidth + box.left + 24))}px`;
  card.style.top = `${beside(box.top + y, card.offsetHeight, Math.max(box.bottom, card.offsetHeight + box.top + 24))}px`;
}

async function show(packed) {
  const chart = await unpack(packed), lane = chart.lanes.find(({ name }) => name === state.lane?.name);
  state.chart = chart;
  const texts = { title: chart.title, summary: chart.summary, credit: chart.credit, notes: chart.notes.join(" ") };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("legend").replaceChildren(...chart.looks.map((look) => element("span", "", signOf(chart.lanes[0], look), SIGNS[look].words)));
  document.querySelector("main").hidden = false;
  map.load(chart);
  listener.choose(lane ?? null);
}

function say(text) {
  byId("summary").textContent = text;
}

function applyTheme() {
  const dark = context.theme ? context.theme === "dark" : prefersDark.matches, { style } = document.documentElement;
  for (const [name, pair] of Object.entries(constants.tones)) state.colours[`--${name}`] = pair[+dark];
  constants.routeColours[+dark].forEach((colour, number) => (state.colours[`--route-${number}`] = colour));
  for (const [name, colour] of Object.entries(state.colours)) style.setProperty(name, colour);
  style.colorScheme = dark ? "dark" : "light";
  if (state.chart) map.redraw();
}

function applyContext(changes) {
  const { containerDimensions: room = {}, displayMode, availableDisplayModes = [] } = Object.assign(context, changes);
  const full = displayMode === "fullscreen", height = Math.min(INLINE_HEIGHT, room.maxHeight ?? Infinity);
  document.body.style.setProperty("--height", full || room.height ? "100vh" : `${height}px`);
  byId("enlarge").hidden = full || !availableDisplayModes.includes("fullscreen");
  applyTheme();
}

async function serveHost() {
  let uri;
  const read = async () => (await host.request("resources/read", { uri })).contents[0].text;
  const host = new Host({
    "ui/notifications/host-context-changed": applyContext,
    "ui/notifications/tool-cancelled": () => say("It was cancelled."),
    "ui/notifications/tool-result": async ({ isError, content, structuredContent: shown, _meta: meta }) => {
      if (isError || !shown) return say(content?.[0]?.text ?? "There is nothing to show.");
      uri = `ui://routedesk/charts/${encodeURIComponent(shown.route_id ?? shown.date)}`;
      try {
        await show(meta?.["routedesk/chart"] ?? (await read()));
        byId("refresh").hidden = !host.capabilities.serverResources;
      } catch (error) {
        say(`${shown.summary} This host did not pass on its map (${error.message}). One route at a time may get through.`);
      }
    },
  });
  byId("refresh").onclick = () => read().then(show).catch((error) => say(`It was not refreshed: ${error.message}`));
  byId("enlarge").onclick = async () => {
    applyContext({ displayMode: (await host.request("ui/request-display-mode", { mode: "fullscreen" })).mode });
  };
  applyContext(await host.connect());
  const report = () => host.notify("ui/notifications/size-changed", { height: document.body.offsetHeight });
  new ResizeObserver(report).observe(document.body);
}

byId("closer").onclick = () => map.zoom(ZOOM);
byId("further").onclick = () => map.zoom(1 / ZOOM);
byId("fit").onclick = () => map.fit();
addEventListener("keydown", ({ key }) => key === "Escape" && state.chart && (state.picked ? listener.pick(null) : listener.choose(null)));
addEventListener("resize", () => state.chart && panel.draw());
prefersDark.onchange = applyTheme;
applyTheme();
constants.packed ? show(constants.packed) : serveHost();
