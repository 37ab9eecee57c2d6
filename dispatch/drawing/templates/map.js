// The map: a canvas to drag, pinch and zoom. Its listener hears of what is pointed at and what is picked.

const ROAD_WIDTHS = [4.5, 3, 1.5];
const MARGIN = 30, ZOOM = 1.6, MOST_SCALE = 3, NUMBERED = 9.5, REACH = 12;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function outline(paths) {
  const shape = new Path2D();
  for (const path of paths) {
    for (let at = 0; at < path.length; at += 2) shape[at ? "lineTo" : "moveTo"](path[at], path[at + 1]);
  }
  return shape;
}

function boundsOf(lane) {
  const numbers = [...lane.driven, ...lane.ahead, ...lane.marks.flatMap((mark) => mark.spot ?? [])];
  const axes = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  const corner = (pick) => axes.map((values) => values.reduce((one, other) => pick(one, other)));
  return numbers.length ? [corner(Math.min), corner(Math.max)] : null;
}

class PlanMap {
  constructor(canvas, state, listener) {
    Object.assign(this, { canvas, state, listener, pen: canvas.getContext("2d"), pointers: new Map() });
    Object.assign(this, { x: 0, y: 0, scale: 1, width: 0, height: 0, fitted: true, visible: [] }); // scale: px a metre
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.onpointerdown = (event) => this.onDown(event);
    canvas.onpointermove = (event) => this.onMove(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.onUp(event);
    canvas.onpointerleave = () => listener.point(null);
    canvas.onkeydown = (event) => this.onKey(event);
  }

  load(chart) {
    this.roads = chart.roads.map(outline);
    this.lines = new Map(chart.lanes.map((lane) => [lane, [outline([lane.driven]), outline([lane.ahead])]]));
    this.marks = chart.marks.filter((mark) => mark.spot).sort((one, other) => SIGNS[one.look].covers - SIGNS[other.look].covers);
  }

  resize() {
    ({ width: this.width, height: this.height } = this.canvas.getBoundingClientRect());
    Object.assign(this.canvas, { width: this.width * devicePixelRatio, height: this.height * devicePixelRatio });
    if (this.state.chart) this.fitted ? this.fit() : this.redraw();
  }

  scaleFor([[west, north], [east, south]]) {
    const room = (side, span) => Math.max(side - 2 * MARGIN, 20) / Math.max(span, 500);
    return Math.min(room(this.width, east - west), room(this.height, south - north));
  }

  // The chosen lane, or else the whole day.
  fit() {
    const { chart, lane } = this.state;
    const bounds = (lane && boundsOf(lane)) ?? chart.bounds, [[west, north], [east, south]] = bounds;
    Object.assign(this, { x: (west + east) / 2, y: (north + south) / 2, scale: this.scaleFor(bounds), fitted: true });
    this.redraw();
  }

  place([x, y]) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  inView([x, y], margin = 0) {
    return x >= margin && y >= margin && x <= this.width - margin && y <= this.height - margin;
  }

  bringIntoView(spot) {
    const [x, y] = this.place(spot);
    if (!this.inView([x, y], 10)) this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  pan(right, down) {
    Object.assign(this, { x: this.x - right / this.scale, y: this.y - down / this.scale, fitted: false });
    this.redraw();
  }

  // The point under x and y stays there. Returns whether it could zoom at all.
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.scale, least = Math.min(this.scaleFor(this.state.chart.bounds), before);
    this.scale = Math.min(Math.max(before * factor, least), MOST_SCALE);
    if (this.scale === before) return false;
    const grown = this.scale / before - 1;
    this.pan((this.width / 2 - x) * grown, (this.height / 2 - y) * grown);
    return true;
  }

  // Once the whole day is in view, the wheel scrolls the conversation on.
  onWheel(event) {
    const turned = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    if (this.zoom(ZOOM ** (-turned / 120), event.offsetX, event.offsetY) || event.ctrlKey) event.preventDefault();
  }

  onKey(event) {
    const steps = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (steps) this.zoom(ZOOM ** steps);
    else if (ARROWS[event.key]) this.pan(...ARROWS[event.key].map((way) => way * 60));
    else if (event.key === "Home") this.fit();
    else return;
    event.preventDefault();
  }

  onDown(event) {
    if (!this.pointers.size) this.dragged = 0;
    this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    this.canvas.setPointerCapture(event.pointerId);
  }

  onMove(event) {
    const here = [event.offsetX, event.offsetY], last = this.pointers.get(event.pointerId);
    if (!last) {
      const mark = this.markAt(here);
      this.canvas.style.cursor = mark ? "pointer" : "";
      return this.listener.point(mark);
    }
    const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
    const [, other] = [...this.pointers].find(([id]) => id !== event.pointerId) ?? [];
    this.dragged += apart(here, last);
    this.pointers.set(event.pointerId, here);
    if (other) this.zoom(apart(here, other) / (apart(last, other) || 1), ...other);
    else if (this.dragged > 4) this.pan(here[0] - last[0], here[1] - last[1]);
  }

  onUp(event) {
    const clicked = this.pointers.delete(event.pointerId) && event.type === "pointerup" && this.dragged <= 4;
    if (clicked) this.listener.pick(this.markAt([event.offsetX, event.offsetY]));
  }

  // The nearest, with a lead for those of the chosen lane.
  markAt([x, y]) {
    let nearest = null, least = REACH;
    for (const [mark, spot] of this.visible) {
      const away = Math.hypot(spot[0] - x, spot[1] - y) - 4 * (mark.lane === this.state.lane);
      if (away <= least) [nearest, least] = [mark, away];
    }
    return nearest;
  }

  redraw() {
    this.due ||= requestAnimationFrame(() => {
      this.due = 0;
      this.draw();
      this.listener.drawn();
    });
  }

  draw() {
    const { pen, state } = this, lit = state.lane ?? state.previewed;
    this.visible = this.marks.map((mark) => [mark, this.place(mark.spot)]).filter(([, spot]) => this.inView(spot, -10));
    const room = Math.sqrt((this.width * this.height) / (this.visible.length + 1));
    const radius = Math.min(4.5, Math.max(1.2, room / 9));
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.drawRoutes(state.chart.lanes, Math.max(0.5, radius / 2.2));
    if (lit) {
      // The rest is rubbed out as one layer, so that it is as faint where many routes overlap.
      for (const [mark, spot] of this.visible) this.sign(mark, spot, Math.min(radius, 2.5));
      Object.assign(pen, { globalCompositeOperation: "destination-out", fillStyle: "#000c" });
      pen.fillRect(0, 0, this.width, this.height);
    }
    pen.globalCompositeOperation = "destination-over";
    this.roads.forEach((roads, rank) => this.stroke(roads, "--road", ROAD_WIDTHS[rank], 1));
    pen.globalCompositeOperation = "source-over";
    if (lit) this.drawRoutes([lit], 2.5);
    this.drawStops(lit ? this.visible.filter(([mark]) => mark.lane === lit) : this.visible, radius);
    this.drawPlaces();
    const marked = state.pointed ?? state.picked;
    if (marked?.spot) {
      this.disc(this.place(marked.spot), NUMBERED + 3, "--ink");
      this.sign(marked, this.place(marked.spot), NUMBERED, marked.number);
    }
    this.drawScale();
  }

  drawRoutes(lanes, width) {
    for (const lane of lanes) this.stroke(this.lines.get(lane)[0], colourOf(lane), width, 0.4);
    for (const lane of lanes) this.stroke(this.lines.get(lane)[1], colourOf(lane), width, 1);
  }

  drawStops(stops, usual) {
    const loud = ([mark]) => SIGNS[mark.look].glyph, few = stops.filter(loud).length <= 60;
    const radius = stops.length < 200 ? Math.max(usual, 3.5) : usual;
    for (const stop of stops) this.sign(...stop, loud(stop) ? (few ? 7.5 : radius + 1) : radius);
    this.taken = [];
    for (const [, spot] of this.state.chart.depots) this.take(this.place(spot), 18, 18);
    for (const [mark, spot] of stops.toReversed()) {
      if (this.state.lane && mark.number && this.take(spot, 17, 17)) this.sign(mark, spot, NUMBERED, mark.number);
    }
    // Names keep clear of the stops, unless there are too many.
    if (stops.length <= 400) this.taken.push(...stops.map(([, [x, y]]) => ({ x, y, width: 10, height: 10 })));
  }

  drawPlaces() {
    const { depots, towns } = this.state.chart;
    for (const [name, spot] of depots) {
      this.disc(this.place(spot), 9.5, "--paper", 4);
      this.disc(this.place(spot), 8, "--ink", 3);
      this.write("D", this.place(spot), "bold 11px", "--paper");
      this.label(name, spot, "--ink");
    }
    let room = (this.width * this.height) / 22000;
    for (const [name, spot] of towns) if (room > 0 && this.inView(this.place(spot))) room -= this.label(name, spot, "--muted");
  }

  drawScale() {
    const most = 80 / this.scale, power = 10 ** Math.floor(Math.log10(most));
    const metres = power * [5, 2, 1].find((step) => step * power <= most || step === 1);
    byId("scale").textContent = metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
    byId("scale").style.width = `${metres * this.scale}px`;
  }

  // The shape is in metres.
  stroke(shape, colour, width, globalAlpha) {
    const { pen, scale } = this;
    pen.save();
    pen.transform(scale, 0, 0, scale, ...this.place([0, 0]));
    Object.assign(pen, { strokeStyle: this.state.colours[colour], lineWidth: width / scale, globalAlpha });
    pen.stroke(shape);
    pen.restore();
  }

  disc([x, y], radius, colour, corner = radius) {
    this.pen.fillStyle = this.state.colours[colour];
    if (radius < 2) return this.pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    this.pen.beginPath();
    this.pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, corner);
    this.pen.fill();
  }

  sign(mark, spot, radius, number) {
    const colour = colourOf(mark.lane, mark.look), done = mark.look === "done";
    const inside = `${number ?? SIGNS[mark.look].glyph}`;
    if (radius > 2.5) this.disc(spot, radius + 1, "--paper");
    this.disc(spot, radius, colour, mark.look === "load" ? 2 : radius);
    if (done) this.disc(spot, Math.max(radius - 1.5, radius / 2), "--paper");
    if (inside && radius >= 6) this.write(inside, spot, `bold ${inside.length > 2 ? 8 : 10}px`, done ? colour : "--paper");
  }

  write(text, [x, y], font, colour) {
    Object.assign(this.pen, { font: `${font} system-ui, sans-serif`, fillStyle: this.state.colours[colour] });
    this.pen.fillText(text, x, y + 0.5);
  }

  // Beside the place, where there is room.
  label(name, spot, colour) {
    const { pen } = this, text = name.slice(0, 30), [x, y] = this.place(spot);
    Object.assign(pen, { font: "11px system-ui, sans-serif", strokeStyle: this.state.colours["--land"], lineWidth: 4 });
    const { width } = pen.measureText(text), aside = width / 2 + 13;
    const beside = [[aside, 0], [-aside, 0], [0, -19], [0, 19], [aside + 16, 0], [-aside - 16, 0]];
    const free = beside.map(([right, down]) => [x + right, y + down]).find((at) => this.take(at, width + 4, 15));
    if (!free) return false;
    pen.strokeText(text, free[0], free[1] + 0.5);
    this.write(text, free, "11px", colour);
    return true;
  }

  // Whether that room was free, and on the map.
  take([x, y], width, height) {
    const clear = (box) => 2 * Math.abs(box.x - x) >= box.width + width || 2 * Math.abs(box.y - y) >= box.height + height;
    const inside = this.inView([x - width / 2, y - height / 2]) && this.inView([x + width / 2, y + height / 2]);
    return inside && this.taken.every(clear) && this.taken.push({ x, y, width, height }) > 0;
  }
}
