// The timeline, and below it the chosen lane's stops or else those that need attention.

const MOST_LISTED = 300;

function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function signOf(lane, look, number) {
  return coloured(element("span", `sign ${look}`, `${number ?? SIGNS[look].glyph}`), lane, look);
}

class Panel {
  constructor(section, state, listener) {
    Object.assign(this, { section, state, listener, rows: new Map() });
  }

  draw() {
    const { chart, lane } = this.state, [first, last] = chart.hours;
    const step = 60 * Math.ceil((last - first) / 60 / Math.max(2, Math.floor(this.section.clientWidth / 75)));
    this.ticks = Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => first + at * step);
    this.now = chart.now !== null && chart.now >= first && chart.now <= last ? [chart.now] : [];
    const marks = lane ? lane.marks : chart.marks.filter((mark) => SIGNS[mark.look].glyph);
    this.rows = new Map(marks.slice(0, MOST_LISTED).map((mark) => [mark, this.row(mark)]));
    this.section.replaceChildren(this.axis(), ...(lane ? [lane] : chart.lanes).map((each) => this.lane(each)));
    if (!lane && marks.length) this.section.append(element("h2", "", "Needs attention"));
    this.section.append(...this.rows.values());
    const more = marks.length - this.rows.size;
    if (more) this.section.append(element("h2", "muted", `and ${more.toLocaleString("en")} more on the map`));
    this.markPicked();
  }

  markPicked() {
    for (const [mark, row] of this.rows) row.ariaCurrent = mark === this.state.picked ? "true" : null;
    const row = this.rows.get(this.state.picked)?.getBoundingClientRect(), box = this.section.getBoundingClientRect();
    // Not scrollIntoView, which would scroll the host's conversation too.
    if (row) this.section.scrollTop += Math.min(row.top - box.top - 30, 0) + Math.max(row.bottom - box.bottom, 0);
  }

  axis() {
    const { chart, lane } = this.state, [first, last] = chart.hours, hours = element("div", "hours");
    const width = (this.section.clientWidth - 130) / (last - first);
    const clear = this.ticks.filter((tick) => this.now.every((now) => Math.abs(now - tick) * width > 42));
    for (const [minutes, kind] of [[clear, ""], [this.now, "now"]]) {
      for (const minute of minutes) {
        hours.appendChild(element("small", kind, clock(minute))).style.left = `${((minute - first) / (last - first)) * 100}%`;
      }
    }
    const back = element("button", "back", "‹ All");
    back.onclick = () => this.listener.choose(null);
    return element("div", "axis", lane && !chart.one_route ? back : element("span", ""), hours);
  }

  lane(lane) {
    const name = element("span", "name", element("b", "", lane.name), element("small", "", lane.detail));
    const bar = this.bar(lane), row = coloured(element("button", "lane", name, bar), lane);
    row.title = dotted(lane.name, lane.detail);
    row.onclick = () => (this.state.lane ? this.listener.pick(this.state.pointed) : this.listener.choose(lane));
    row.onpointerenter = () => this.listener.preview(lane);
    row.onpointerleave = () => this.listener.preview(null);
    bar.onpointermove = (event) => this.listener.point(this.markAt(lane, bar, event.clientX));
    bar.onpointerleave = () => this.listener.point(null);
    return row;
  }

  // Driving is a thin bar, waiting a gap in it, and a stop a block. The x axis is in minutes.
  bar(lane) {
    const [first, last] = this.state.chart.hours, least = (last - first) / 300;
    const svg = svgElement("svg", { viewBox: `${first} -19 ${last - first} 38`, preserveAspectRatio: "none" });
    const add = (kind, parts) => svg.appendChild(svgElement("path", { class: kind, d: parts.join("") }));
    const block = (start, end, half) => `M${start} ${-half}h${Math.max(end - start - least / 2, least)}v${2 * half}H${start}z`;
    const timed = lane.marks.filter((mark) => mark.times), upright = (minute) => `M${minute} -19v38`;
    add("grid", this.ticks.map(upright));
    add("span", lane.spans.map(([start, end]) => block(start, end, lane.colour === null ? 7 : 2.5)));
    add("wait", timed.filter(({ times }) => times[1] > times[0]).map(({ times }) => block(times[0], times[1], 1.2)));
    for (const { look, glyph } of constants.signs) {
      const half = glyph ? 11 : look === "break" ? 4.5 : 7;
      const blocks = timed.filter((mark) => mark.look === look).map(({ times }) => block(times[1], times[2], half));
      if (blocks.length) coloured(add(look, blocks), lane, look);
    }
    add("now", this.now.map(upright));
    return svg;
  }

  markAt(lane, bar, x) {
    const [first, last] = this.state.chart.hours, { left, width } = bar.getBoundingClientRect();
    const minute = first + ((x - left) / width) * (last - first);
    const away = ({ times }) => (Math.max(times[1] - minute, minute - times[2], 0) / (last - first)) * width;
    return lane.marks.filter((mark) => mark.times && away(mark) < 6).sort((one, other) => away(one) - away(other))[0] ?? null;
  }

  row(mark) {
    const over = mark.look === "done" || mark.look === "failed"; // then its time is when it ended, as reported
    const own = this.state.lane, time = element("time", "", mark.times ? clock(mark.times[over ? 2 : 1]) : "");
    const facts = own ? dotted(mark.remark, mark.window, mark.address) : dotted(mark.times && mark.lane.name, mark.remark);
    const sign = signOf(mark.lane, mark.look, own ? mark.number : null);
    const row = element("button", "stop", sign, time, element("span", "cut", mark.title), element("small", "cut", facts));
    row.onclick = () => this.listener.pick(mark);
    row.onpointerenter = () => this.listener.point(mark);
    row.onpointerleave = () => this.listener.point(null);
    return row;
  }
}
