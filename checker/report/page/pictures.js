// The wait-for graph of a deadlock, and the communication matrix.
/* global d3, emptied, themeColour */
/* exported showGraph, showMatrix */
"use strict";

const NODE = { width: 96, height: 32 };
const SINGLE_NODES = 6;
const MATRIX = { side: 170, mostCells: 512 };

// Lanes in the same call share a node, unless they are among the first of the causes.
function graphOf(run) {
  const pairs = run.awaiting;
  const nodes = new Map();
  let singles = 0;
  const nodeOf = new Map([...new Set(pairs.flat())].sort(d3.ascending).map((lane) => {
    const call = run.calls[lane].at(-1);
    const cause = run.lanes[lane].isCause;
    const single = cause && singles++ < SINGLE_NODES;
    const key = single ? lane : `${cause} ${run.site[call]}`;
    const node = { lanes: [], call, cause, index: nodes.size };
    if (!nodes.has(key)) nodes.set(key, node);
    nodes.get(key).lanes.push(lane);
    return [lane, nodes.get(key)];
  }));
  const edges = new Map(pairs.map((pair) => {
    const [from, to] = pair.map((lane) => nodeOf.get(lane));
    return [`${from.index} ${to.index}`, { from, to }];
  }));
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

function edgePath({ from, to }) {
  if (from === to) return `M${from.x - 12},${from.y - NODE.height / 2}c-8,-26 32,-26 24,0`;
  // Bent to one side, so that two lanes that wait for each other get two arrows.
  const bend = {
    x: (from.x + to.x) / 2 + (to.y - from.y) / 5,
    y: (from.y + to.y) / 2 - (to.x - from.x) / 5,
  };
  const border = (node) => {
    const reach = Math.min((NODE.width / 2 + 2) / Math.abs(bend.x - node.x),
      (NODE.height / 2 + 2) / Math.abs(bend.y - node.y));
    return [node.x + (bend.x - node.x) * reach, node.y + (bend.y - node.y) * reach];
  };
  return `M${border(from)}Q${bend.x},${bend.y} ${border(to)}`;
}

function showGraph(run, onSelect) {
  const { nodes, edges } = graphOf(run);
  const radius = Math.max(78, nodes.length * 26);
  for (const node of nodes) {
    const angle = 2 * Math.PI * (node.index + 0.5) / nodes.length + Math.PI / 2;
    Object.assign(node, { x: radius * Math.cos(angle), y: -0.7 * radius * Math.sin(angle) });
  }
  const [width, height] = [2 * radius + NODE.width + 8, 1.4 * radius + NODE.height + 44];
  const panel = emptied("#picture");
  const svg = panel.append("svg").attr("viewBox", [-width / 2, -height / 2, width, height]);
  svg.append("marker").attr({
    id: "tip", viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto",
    markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse",
  }).append("path").attr("d", "M0,0L8,4L0,8z");
  svg.selectAll(".edge").data(edges).enter().append("path")
    .attr({ class: "edge", d: edgePath, "marker-end": "url(#tip)" })
    .classed("cause", (edge) => edge.from.cause);

  const boxes = svg.selectAll(".node").data(nodes).enter().append("g")
    .attr({ class: "node", transform: (node) => `translate(${node.x},${node.y})` })
    .classed("cause", (node) => node.cause)
    .on("click", (node) => node.call === undefined || onSelect(node.call));
  boxes.append("rect").attr({ ...NODE, x: -NODE.width / 2, y: -NODE.height / 2, rx: 6 });
  boxes.append("text").attr({ y: -2, "font-weight": "bold" }).text(({ lanes }) =>
    (lanes.length === 1 ? run.lanes[lanes[0]].name : `${lanes.length} other ranks`));
  boxes.append("text").attr("y", 11)
    .text(({ call }) => (call === undefined ? "" : run.siteOf(call).call.replace(/^MPI_/, "in ")));
  panel.append("p").classed("faint", true)
    .text("A → B: A waits for B.");
}

// In a large run, a cell adds up several lanes.
function matrixCells(run) {
  const lanesPerCell = Math.ceil(run.lanes.length / MATRIX.mostCells);
  const side = Math.ceil(run.lanes.length / lanesPerCell);
  const cells = new Map();
  for (const [from, to, messages, bytes] of run.traffic) {
    const [row, column] = [from, to].map((lane) => Math.floor(lane / lanesPerCell));
    const cell = cells.get(row * side + column) || { row, column, messages: 0, bytes: 0 };
    cell.messages += messages;
    cell.bytes += bytes;
    cells.set(row * side + column, cell);
  }
  return { cells, side, lanesPerCell };
}

function matrixImage(cells, side) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d");
  const opacity = d3.scale.sqrt().domain([0, d3.max(cells, (cell) => cell.bytes)]).range([0.25, 1]);
  pen.fillStyle = themeColour("accent");
  for (const cell of cells) {
    pen.globalAlpha = opacity(cell.bytes);
    pen.fillRect(cell.column, cell.row, 1, 1);
  }
  return canvas.toDataURL();
}

function showMatrix(run) {
  const { cells, side, lanesPerCell } = matrixCells(run);
  const size = MATRIX.side;
  const panel = emptied("#picture");
  const svg = panel.append("svg").attr("viewBox", [-42, -30, size + 54, size + 34]);
  const image = svg.append("image")
    .attr({ width: size, height: size, "xlink:href": matrixImage([...cells.values()], side) });
  svg.append("rect").attr({ class: "frame", width: size, height: size });
  svg.append("text").attr({ x: size / 2, y: -18 }).text("to rank");
  svg.append("text").attr({ x: -size / 2, y: -30, transform: "rotate(-90)" }).text("from rank");
  for (const cell of d3.range(0, side, 2 ** Math.max(0, Math.ceil(Math.log2(side / 6))))) {
    const [middle, rank] = [(cell + 0.5) * size / side, run.lanes[cell * lanesPerCell].rank];
    svg.append("text").attr({ x: middle, y: -4 }).text(rank);
    svg.append("text").attr({ x: -13, y: middle + 4 }).text(rank);
  }

  const counted = (count, noun) => `${d3.format(",")(count)} ${noun}${count === 1 ? "" : "s"}`;
  const amount = ({ messages, bytes }) =>
    `${counted(messages, "message")}, ${counted(bytes, "byte")}`;
  const total = amount({
    messages: d3.sum(run.traffic, (pair) => pair[2]),
    bytes: d3.sum(run.traffic, (pair) => pair[3]),
  });
  const caption = panel.append("p").classed("faint", true).text(total);
  image.on("mouseleave", () => caption.text(total)).on("mousemove", () => {
    const [column, row] = d3.mouse(image.node()).map((at) => Math.floor(at / size * side));
    const cell = cells.get(row * side + column);
    const name = (index) => run.lanes[index * lanesPerCell].name + (lanesPerCell > 1 ? " on" : "");
    caption.text(cell ? `${name(row)} to ${name(column)}: ${amount(cell)}` : total);
  });
}
