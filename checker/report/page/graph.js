// The wait-for graph of a deadlock. It has a row for each node, so its text never shrinks.
/* global Flag, emptied */
/* exported showGraph */
"use strict";

const ROW = { height: 23, gap: 3, margin: 34 };
const SINGLE_NODES = 32;

// Lanes in the same call share a node, unless they are among the first of the causes.
function graphOf(run) {
  const pairs = run.awaiting;
  const nodes = new Map();
  const lanes = [...new Set(pairs.flat())]
    .sort((a, b) => run.lanes[b].isCause - run.lanes[a].isCause || a - b);
  const nodeOf = new Map(lanes.map((lane, position) => {
    const call = run.calls[lane].at(-1);
    const cause = run.lanes[lane].isCause;
    const key = cause && position < SINGLE_NODES ? lane : `${cause} ${run.site[call]}`;
    if (!nodes.has(key)) nodes.set(key, { lanes: [], call, cause, index: nodes.size });
    nodes.get(key).lanes.push(lane);
    return [lane, nodes.get(key)];
  }));
  const edges = new Map(pairs.map((pair) => {
    const [from, to] = pair.map((lane) => nodeOf.get(lane));
    return [`${from.index} ${to.index}`, { from, to }];
  }));
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

// Arrows go down on the left of the rows, and up on their right.
function edgePath({ from, to }, width) {
  const way = to.index >= from.index ? 1 : -1;
  const x = way > 0 ? ROW.margin : width - ROW.margin;
  const y = (node, shift) => (node.index + 0.5) * ROW.height + shift;
  const [start, end] = [y(from, 4 * way), y(to, -4 * way)];
  const bulge = x - way * Math.min(ROW.margin * 1.25, 16 + 7 * Math.abs(to.index - from.index));
  return `M${x},${start}C${bulge},${start} ${bulge},${end} ${x},${end}`;
}

function showGraph(run, onSelect) {
  const { nodes, edges } = graphOf(run);
  const panel = emptied("#picture");
  const scroller = panel.append("div").classed("graph", true);
  panel.append("p").classed("faint", true)
    .text(nodes.length ? "A → B: A waits for B." : "This schedule does not hang.");
  const svg = scroller.append("svg").attr("height", nodes.length * ROW.height);
  const width = Math.max(220, Math.min(scroller.node().clientWidth, 340));
  svg.attr("width", width).append("marker").attr({
    id: "tip", viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto",
    markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse",
  }).append("path").attr("d", "M0,0L8,4L0,8z");
  svg.selectAll(".edge").data(edges).enter().append("path")
    .attr({ class: "edge", d: (edge) => edgePath(edge, width), "marker-end": "url(#tip)" })
    .classed("cause", (edge) => edge.from.cause);

  const rows = svg.selectAll(".node").data(nodes).enter().append("g")
    .attr({ class: "node", transform: (node) => `translate(0,${node.index * ROW.height})` })
    .classed("cause", (node) => node.cause)
    .on("click", (node) => node.call === undefined || onSelect(node.call));
  rows.append("rect").attr({
    x: ROW.margin, y: ROW.gap / 2, rx: 5,
    width: width - 2 * ROW.margin, height: ROW.height - ROW.gap,
  });
  const labels = rows.append("text").attr({ x: width / 2, y: ROW.height / 2 + 4 });
  labels.append("tspan").attr("font-weight", "bold").text(({ lanes }) =>
    (lanes.length === 1 ? run.lanes[lanes[0]].name : `${lanes.length} other ranks`));
  labels.append("tspan").text(({ call }) =>
    (run.has(call, Flag.UNRETURNED) ? run.siteOf(call).call.replace(/^(MPI_)?/, " in ") : ""));
}
