// The parts of the page that are text. Users' words only ever go in through d3's text().
/* global d3, NONE, Flag, stateAfter */
/* exported emptied, showSummary, showFindings, showSource, showCandidates, showState,
   showAccount */
"use strict";

const SOURCE_CONTEXT = 60;
const ITEMS_LISTED = 12;

function emptied(selector) {
  return d3.select(selector).text("");
}

function showSummary({ report, outcome }) {
  const ranks = report.ranks ? `-n ${report.ranks}` : "";
  const command = [report.command, ranks, ...report.program].join(" ");
  document.title = `mpisim ${command}`;
  d3.select("#command").text(command);
  d3.select("#outcome").text(outcome).attr("class",
    report.exit_status === 1 ? "error" : report.verdict === "clean" ? "note" : "warning");

  const remarks = [report.failure, report.cut_short, ...report.remarks];
  if (report.findings.length === 0 && report.checks.length > 0) {
    remarks.push(`No findings. Checked: ${report.checks.join(", ")}.`);
  }
  d3.select("#remarks").selectAll("p").data(remarks.filter(Boolean)).enter()
    .append("p").text(String);
}

function describeFrame({ file, line, module, offset, function: name }) {
  const place = line ? `${file}:${line}` : name ? module : `${module}+0x${offset.toString(16)}`;
  return name ? `${place}, in ${name}()` : place;
}

function appendCallers(body, { backtrace = [], frame = 0 }, onChooseFrame) {
  const callers = backtrace.slice(frame + 1);
  if (callers.length === 0) return;
  body.append("ol").classed("callers", true).selectAll("li").data(callers).enter()
    .append("li").append("button").classed("faint", (caller) => !caller.shown)
    .text((caller) => `from ${describeFrame(caller)}`).on("click", onChooseFrame);
}

// `onChoose(finding, location)` gets the positions of both, and `onChooseFrame` a caller's frame.
function showFindings(findings, onChoose, onChooseFrame) {
  findings.forEach((finding, index) => {
    const card = d3.select("#findings").append("article").classed("finding", true);
    const headline = card.append("button").on("click", () => onChoose(index, 0));
    headline.append("b").classed(finding.severity, true)
      .text(`${finding.severity}: ${finding.rule}`);
    headline.append("span").text(finding.message);

    const body = card.append("div");
    let steps = 0;
    finding.locations.forEach((location, position) => {
      const button = body.append("button").on("click", () => onChoose(index, position));
      const place = location.line ? `${location.file}:${location.line}` : location.function;
      const lead = location.role === "step" ? `${++steps}. ` : "";
      button.append("code").text([place, location.call].filter(Boolean).join(" "));
      button.append("span").text(lead + (location.label || ""));
      appendCallers(body, location, onChooseFrame);
    });
    const replay = finding.schedule && `mpisim replay ${finding.schedule} --html FILE`;
    const notes = finding.notes.map((note) => ["Note", note])
      .concat([["Fix", finding.help], ["See it happen", replay]]);
    for (const [title, text] of notes.filter((note) => note[1])) {
      const paragraph = body.append("p");
      paragraph.append("b").text(`${title}: `);
      paragraph.append("span").text(text);
    }
  });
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
  const box = panel.node();
  box.scrollTop = panel.select(".current").node().offsetTop - box.clientHeight / 2;
}

function showCandidates(run, call, candidates, onSelect) {
  const panel = emptied("#candidates");
  if (call === NONE || !run.has(call, Flag.ANY_SOURCE) || run.partner[call] === NONE) return;
  const none = run.knowsAllSenders ? "No other could have come first."
    : "The run is too long to tell whether another could have come first.";
  panel.append("span").text(`It took the message of ${run.laneName(run.partner[call])}. ${
    candidates.length ? "It could have taken that of" : none}`);
  panel.selectAll("button").data(candidates.slice(0, ITEMS_LISTED)).enter().append("button")
    .text((send) => run.laneName(send)).on("click", onSelect);
  if (candidates.length > ITEMS_LISTED) {
    panel.append("span").text(` and ${candidates.length - ITEMS_LISTED} more`);
  }
}

function appendList(panel, title, items, describe) {
  panel.append("h3").text(`${title}: ${items.length || "none"}`);
  const lines = items.slice(0, ITEMS_LISTED).map(describe);
  if (items.length > lines.length) lines.push(`and ${items.length - lines.length} more`);
  panel.append("ul").selectAll("li").data(lines).enter().append("li").text(String);
}

// What concerns `lane` comes first in each list.
function showState(run, step, lane) {
  const titles = {
    messages: "Messages not yet received",
    receives: "Receives not yet matched",
    requests: "Live requests",
    attributes: "Attributes",
    connections: "Connections",
    objects: "Other objects",
    blocked: "Ranks inside a call",
  };
  const state = stateAfter(run, step);
  const concerns = (moment) => run.lane[moment] === lane || run.peer[moment] === lane;
  d3.select("#state-title").text(`After step ${step + 1}`);
  const panel = emptied("#state");
  for (const [key, title] of Object.entries(titles)) {
    const items = state[key].filter(concerns).concat(state[key].filter((each) => !concerns(each)));
    appendList(panel.append("div").attr("id", key), title, items, (moment) => run.describe(moment));
  }
}

function showAccount(account) {
  const titles = {
    alive: "Still alive",
    connected: "Still connected",
    callbacks: "Callbacks that ran",
  };
  for (const [key, title] of Object.entries(titles)) {
    appendList(d3.select("#account"), title, account[key],
      (row) => `${row.count} × ${row.what}, from ${row.call} at ${row.file}:${row.line}`);
  }
}
