// The verdict, and the list of findings.
/* global d3, appendCallers */
/* exported showSummary, showFindings, showChosenFinding */
"use strict";

function showSummary({ report, outcome }) {
  const ranks = report.ranks ? `-n ${report.ranks}` : "";
  const command = [report.command, ranks, ...report.program].join(" ");
  document.title = `mpisim ${command}`;
  d3.select("#command").text(command);
  d3.select("#outcome").text(outcome).attr("class",
    report.exit_status === 1 ? "error" : report.verdict === "clean" ? "note" : "warning");

  const remarks = [report.failure, report.cut_short, ...report.remarks];
  if (report.verdict === "clean" && report.findings.length === 0 && report.checks.length > 0) {
    remarks.push(`No findings. Checked: ${report.checks.join(", ")}.`);
  }
  d3.select("#remarks").selectAll("p").data(remarks.filter(Boolean)).enter()
    .append("p").text(String);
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
      const callers = (location.backtrace || []).slice(location.frame + 1);
      appendCallers(body, callers, onChooseFrame).classed("faint", (caller) => !caller.shown);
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

function showChosenFinding(index) {
  d3.selectAll(".finding").classed("chosen", (_, each) => each === index);
  const [card, list] = [".finding.chosen", "aside"].map((css) => document.querySelector(css));
  const overhang = card.offsetTop + card.offsetHeight - list.scrollTop - list.clientHeight;
  list.scrollTop = Math.min(list.scrollTop + Math.max(0, overhang + 8), card.offsetTop - 10);
}
