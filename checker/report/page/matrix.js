// The communication matrix.
/* global d3, counted, emptied, themeColour */
/* exported showMatrix */
"use strict";

const MATRIX = { side: 170, mostCells: 512 };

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
  const svg = panel.append("svg").classed("matrix", true)
    .attr("viewBox", [-42, -30, size + 54, size + 34]);
  const image = svg.append("image")
    .attr({ width: size, height: size, "xlink:href": matrixImage([...cells.values()], side) });
  svg.append("rect").attr({ class: "frame", width: size, height: size });
  svg.append("text").attr({ x: size / 2, y: -18 }).text("to rank");
  svg.append("text").attr({ x: -size / 2, y: -30, transform: "rotate(-90)" }).text("from rank");
  for (const cell of d3.range(0, side, 2 ** Math.max(0, Math.ceil(Math.log2(side / 6))))) {
    const [middle, lane] = [(cell + 0.5) * size / side, run.lanes[cell * lanesPerCell]];
    const rank = `${lane.job ? `${lane.job}:` : ""}${lane.rank}${lane.thread ? "′" : ""}`;
    svg.append("text").attr({ x: middle, y: -4 }).text(rank);
    svg.append("text").attr({ x: -13, y: middle + 4 }).text(rank);
  }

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
