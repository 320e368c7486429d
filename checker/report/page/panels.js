// The panels of text under the timeline: the selected event, its source, and the state.
/* global d3, NONE, Kind, Flag, appendCallers, appendItems, describeTime, emptied, stateAfter */
/* exported centreSource, showSource, showEvent, showState, showAccount */
"use strict";

const SOURCE_CONTEXT = 60;

function centreSource() {
  const [box, line] = ["#source", "#source .current"].map((css) => document.querySelector(css));
  if (line) box.scrollTop = line.offsetTop - box.clientHeight / 2;
}

// `locations` are those of the chosen finding, whose lines are marked.
function showSource(sources, { file, line }, locations) {
  const panel = emptied("#source");
  const lines = Object.prototype.hasOwnProperty.call(sources, file) ? sources[file] : [];
  if (!line || line > lines.length) {
    panel.append("p").classed("faint", true)
      .text(line ? `The source of ${file}:${line} is not available.` : "This has no source line.");
    return;
  }
  const numbers = d3.range(Math.max(1, line - SOURCE_CONTEXT),
    Math.min(lines.length, line + SOURCE_CONTEXT) + 1);
  const rows = panel.selectAll("div").data(numbers).enter().append("div").classed({
    current: (number) => number === line,
    blamed: (number) => locations.some((each) => each.file === file && each.line === number),
  });
  rows.append("span").classed("number", true).text(String);
  rows.append("span").text((number) => lines[number - 1]);
  centreSource();
}

function appendLink(parent, text, action) {
  parent.append("button").classed("link", true).text(text).on("click", action);
}

function showCandidates(run, call, onSelect) {
  const panel = emptied("#candidates");
  if (call === NONE || !run.has(call, Flag.ANY_SOURCE) || run.partner[call] === NONE) return;
  const candidates = run.otherSenders[call] || [];
  const none = run.doubt ? `This run shows no other that could have come first, but ${run.doubt}.`
    : "No other could have come first.";
  panel.append("span").text(`It took the message of ${run.laneName(run.partner[call])}. ${
    candidates.length ? "It could have taken that of" : none}`);
  appendItems(panel.append("ul"), candidates,
    (item, send) => appendLink(item, run.laneName(send), () => onSelect(send)));
}

function showRelated(run, moment, call, onSelect) {
  const labelled = (label, moments) => moments.map((each) => [label, each]);
  const choices = run.choices.filter((each) => each !== moment && run.call[each] === call);
  const partner = run.partner[call];
  const rows = call === NONE ? [] : [
    ...labelled("inside", run.enclosing(call)),
    ...labelled(run.kind[call] === Kind.SEND ? "received by" : "sent by",
      partner === NONE ? [] : [partner]),
    ...labelled("here", choices),
  ];
  appendItems(emptied("#related").append("ul"), rows, (item, [label, each]) =>
    appendLink(item.text(`${label} `), run.describe(each), () => onSelect(each)));
}

// `onSelect` gets a moment, and `onChooseFrame` a caller's frame.
function showEvent(run, moment, onSelect, onChooseFrame) {
  const whereAndWhen = [run.place(moment), `at ${describeTime(run.time[moment])}`];
  d3.select("#event").text(run.describe(moment)).append("span").classed("faint", true)
    .text(` (${whereAndWhen.filter(Boolean).join(", ")})`);
  showCandidates(run, run.callOf(moment), onSelect);
  showRelated(run, moment, run.callOf(moment), onSelect);
  appendCallers(emptied("#stack"), run.siteOf(moment).callers, onChooseFrame);
}

function appendList(panel, title, items, fill) {
  panel.append("h3").text(`${title}: ${items.length || "none"}`);
  appendItems(panel.append("ul"), items, fill);
}

// What concerns `lane` comes first in each list.
function showState(run, step, lane, onSelect) {
  const titles = {
    blocked: "Calls that have not returned",
    messages: "Messages not yet received",
    receives: "Receives not yet matched",
    requests: "Live requests",
    attributes: "Attributes",
    connections: "Connections",
    objects: "Other objects",
  };
  const state = stateAfter(run, step);
  const concerns = (moment) => run.lane[moment] === lane || run.peer[moment] === lane;
  d3.select("#state-title").text(`After step ${step + 1}`);
  const panel = emptied("#state");
  for (const [key, title] of Object.entries(titles)) {
    const items = state[key].filter(concerns).concat(state[key].filter((each) => !concerns(each)));
    appendList(panel.append("div").attr("id", key), title, items,
      (item, moment) => appendLink(item, run.describe(moment), () => onSelect(moment)));
  }
}

function showAccount(account) {
  const titles = {
    alive: "Still alive",
    connected: "Still connected",
    callbacks: "Callbacks that ran",
  };
  const panel = emptied("#account > div");
  for (const [key, title] of Object.entries(titles)) {
    appendList(panel, title, account[key], (item, row) =>
      item.text(`${row.count} × ${row.what}, from ${row.call} at ${row.file}:${row.line}`));
  }
}
