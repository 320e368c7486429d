// Pieces that the panels share. Users' words only ever go in through d3's text().
/* global d3 */
/* exported emptied, counted, appendItems, appendCallers */
"use strict";

const ITEMS = { atFirst: 12, onRequest: 200 };

function emptied(selector) {
  return d3.select(selector).text("");
}

function counted(count, noun) {
  return `${d3.format(",")(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// Calls `fill(element, item)` for the first few items, and ends in a button for more.
function appendItems(list, items, fill, count = ITEMS.atFirst) {
  items.slice(0, count).forEach((item) => fill(list.append("li"), item));
  if (items.length <= count) return;
  const more = list.append("li").classed("more", true);
  more.append("button").classed("link", true).text(`and ${items.length - count} more`)
    .on("click", () => {
      more.remove();
      appendItems(list, items.slice(count), fill, ITEMS.onRequest);
    });
}

function describeFrame({ file, line, module, offset = 0, function: name }) {
  const place = line ? `${file}:${line}` : name ? module : `${module}+0x${offset.toString(16)}`;
  return name ? `${place}, in ${name}()` : place;
}

// Returns the buttons.
function appendCallers(parent, callers, onChooseFrame) {
  return parent.append("ol").classed("callers", true).selectAll("li").data(callers).enter()
    .append("li").append("button").classed("link", true)
    .text((caller) => `from ${describeFrame(caller)}`).on("click", onChooseFrame);
}
