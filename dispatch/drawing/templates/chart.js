// The chart as it comes from the server, and what both the map and the panel need of it.

const SIGNS = Object.fromEntries(constants.signs.map((sign, covers) => [sign.look, { ...sign, covers }]));
const byId = (id) => document.getElementById(id);
const clock = (minute) => [Math.floor(minute / 60) % 24, minute % 60].map((part) => `${part}`.padStart(2, "0")).join(":");
const dotted = (...parts) => parts.filter(Boolean).join(" · ");

// Children that are strings become text nodes, so users' text is never read as markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The name of the CSS variable that holds a lane's colour, or that of a stop on it.
function colourOf(lane, look) {
  const tone = SIGNS[look]?.tone ?? (lane.colour === null ? "muted" : null);
  return tone ? `--${tone}` : `--route-${lane.colour % constants.routeColours[0].length}`;
}

function coloured(node, lane, look) {
  node.style.setProperty("--colour", `var(${colourOf(lane, look)})`);
  return node;
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const chart = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const named = (fields, values) => Object.fromEntries(fields.map((field, at) => [field, values[at]]));
  chart.lanes = chart.lanes.map((values) => {
    const lane = named(constants.laneFields, values);
    lane.marks = lane.marks.map((mark) => ({ ...named(constants.markFields, mark), lane }));
    return lane;
  });
  for (const path of [...chart.roads.flat(), ...chart.lanes.flatMap((lane) => [lane.driven, lane.ahead])]) {
    for (let at = 2; at < path.length; at++) path[at] += path[at - 2];
  }
  chart.marks = chart.lanes.flatMap((lane) => lane.marks);
  return chart;
}
