// Which finding, which runs and which moment the page shows.
/* global d3, NONE, Address, Run, View, bindControls, centreSource, counted, emptied,
   firstDifference, showAccount, showChosenFinding, showEvent, showFindings, showGraph, showMatrix,
   showSource, showState, showSummary */
"use strict";

class Page {
  constructor(data, runs) {
    this.data = data;
    this.runs = runs;
    this.findings = data.report.findings;
    this.finding = this.location = NONE;
    this.views = [];
    this.address = new Address(this);
    document.body.className = runs.some((run) => run.length > 0) ? "" : "without-run";
    showSummary(data);
    showFindings(this.findings, (finding, location) => this.chooseFinding(finding, location),
      (frame) => this.showLine(frame));
    bindControls(this);
    this.setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
    addEventListener("resize", () => {
      this.showPicture(this.picture);
      centreSource();
    });

    if (this.findings.length) this.chooseFinding(0);
    else this.showRun(runs[data.shown], "The run");
    if (this.views.length === 2) this.showDifference();
    this.address.follow();
  }

  // Puts up a run, and beside it its contrast if it has one.
  showRun(run, title) {
    if (this.views[0]?.run !== run) {
      const runs = [run, this.runs[run?.contrast]].filter((each) => each?.length > 0);
      const listener = {
        onSelect: (view, call) => (call === NONE ? this.activate(view) : this.select(view, call)),
        onMove: () => this.address.update(),
      };
      const parent = emptied("#timelines").classed("pair", runs.length === 2);
      this.view = undefined;
      this.picture = run?.awaiting.length ? "graph" : "matrix";
      this.views = runs.map((each) => new View(parent, each, listener));
      d3.select("#show-graph").property("hidden", !runs.some((each) => each.awaiting.length));
      this.markDifference();
    }
    this.views.forEach((view) => this.entitle(view, title));
    if (this.view) return;
    this.views.forEach((view) => view.reframe("readable"));
    if (this.views.length) this.activate(this.views[0]);
    this.useTime(d3.select("#by-time").property("checked"));
  }

  entitle(view, title) {
    const { run, heading } = view;
    heading.text(this.views.length === 2 ? `A schedule that ${run.fate}` : title)
      .on("click", () => this.activate(view));
    if (run.gaps.length === 0) return;
    const [kept, total] = [run.length - run.gaps.length, run.total].map(d3.format(","));
    heading.append("span").classed("warning", true).text(` is too long to show whole: these are ${
      kept} of its ${total} events, from the start, around the findings and at the end`);
  }

  markDifference() {
    const pair = this.views.length === 2 && firstDifference(...this.views.map(({ run }) => run));
    if (pair) this.views.forEach((view, index) => { view.marks.difference = pair[index]; });
    d3.select("#difference").property("hidden", !pair);
  }

  showDifference() {
    for (const view of [...this.views].reverse()) {
      if (view.marks.difference !== NONE) this.selectInWhole(view, view.marks.difference);
    }
  }

  activate(view) {
    const { run, marks, step } = view;
    if (view === this.view) return;
    if (marks.selected !== NONE) this.select(view, marks.selected, step);
    else this.selectInWhole(view, Math.max(0, run.kind.findIndex((_, each) => run.isCall(each))));
  }

  // Shows a moment, and the run as far as `step`.
  select(view, moment, step = moment) {
    const { run } = view;
    const switches = view !== this.view;
    this.view = view;
    view.step = step;
    view.marks.selected = moment;
    view.marks.candidates = run.otherSenders[run.callOf(moment)] || [];
    view.reveal(moment);
    if (switches) {
      this.views.forEach((each) => each.frame.classed("active", each === view));
      showAccount(run.account);
      this.showPicture(this.picture);
    }

    const { job, rank } = run.lanes[run.lane[moment]];
    d3.select("#slider").property({ max: run.length - 1, value: step });
    d3.select("#step").property({ max: run.length, value: step + 1 });
    d3.select("#position").text(`of ${run.length}`);
    d3.select("#rank").property("value", job ? `${job}:${rank}` : rank);
    emptied("#doubt");
    emptied("#found");
    const selectOther = (other) => this.select(view, other, step);
    showEvent(run, moment, selectOther, (frame) => this.showLine(frame));
    showState(run, step, run.lane[moment], selectOther);
    this.showLine(run.siteOf(moment));
  }

  selectInWhole(view, moment) {
    this.select(view, moment, view.run.length - 1);
  }

  showLine(place) {
    showSource(this.data.sources, place, this.findings[this.finding]?.locations ?? []);
  }

  chooseFinding(index, position = 0) {
    const finding = this.findings[index];
    if (!finding) return;
    [this.finding, this.location] = [index, position];
    this.address.update();
    showChosenFinding(index);
    const events = this.data.events[index];
    const title = events && this.runs.length > 1 ? "The run of this finding" : "The run";
    this.showRun(this.runs[events ? events.run : this.data.shown], title);
    for (const view of this.views) {
      Object.assign(view.marks, { blamed: [], suspected: [] });
      view.redraw();
    }
    if (events && this.view) this.markFinding(finding, events, position);
    else d3.select("#doubt").text("The finding is not from this run, so nothing is marked.");
    if (finding.locations[position]) this.showLine(finding.locations[position]);
  }

  markFinding(finding, { step, locations }, position) {
    const [view] = this.views;
    const faults = locations.filter((_, each) => finding.locations[each].role !== "step");
    view.marks.blamed = faults.flatMap(({ sure }) => sure);
    view.marks.suspected = faults.flatMap(({ possible }) => possible);
    const { sure = [step], possible = [] } = locations[position] || {};
    const moment = sure[0] ?? possible[0] ?? step;
    this.select(view, moment, Math.max(moment, step));
    if (sure.length > 0) return;
    d3.select("#doubt").text(possible.length
      ? `The run does not tell which call on this line is meant. This is the first of ${
        counted(possible.length, "call")} that may be.`
      : "This place of the finding has no bar in the timeline.");
  }

  goTo(step) {
    this.select(this.view, Math.max(0, Math.min(step, this.view.run.length - 1)));
  }

  goBy(steps) {
    this.goTo(this.view.marks.selected + steps);
  }

  // Selects the call of that lane which is level with the selection.
  goToLane(lane) {
    const { run, step, selectedCall: from } = this.view;
    const level = run.firstCallFrom(lane, run.axes.order, run.column[from]) - 1;
    const call = run.calls[lane][Math.max(level, 0)] ?? run.lane.indexOf(lane);
    if (call !== NONE) this.select(this.view, call, Math.max(call, step));
  }

  goAcross(lanes) {
    const { run, marks } = this.view;
    const lane = run.lane[marks.selected] + lanes;
    if (run.lanes[lane]) this.goToLane(lane);
  }

  // Selects the lane's next or previous call.
  goAlong(forwards) {
    const { run, step, selectedCall: from } = this.view;
    const row = run.calls[run.lane[from]];
    const call = row[forwards ? d3.bisectRight(row, from) : d3.bisectLeft(row, from) - 1];
    if (call !== undefined) this.select(this.view, call, Math.max(call, step));
  }

  useTime(wanted) {
    d3.select("#by-time").property("checked", wanted);
    this.views.forEach((view) => view.useTime(wanted));
  }

  showPicture(name) {
    const { view } = this;
    if (!view) return;
    this.picture = name === "graph" ? name : "matrix";
    this.address.update();
    d3.select("#show-graph").attr("aria-pressed", name === "graph");
    d3.select("#show-matrix").attr("aria-pressed", name !== "graph");
    if (name === "graph") showGraph(view.run, (call) => this.selectInWhole(view, call));
    else showMatrix(view.run);
  }

  setTheme(dark) {
    this.dark = dark;
    d3.select(document.documentElement).classed("dark", dark);
    this.views.forEach((view) => view.redraw());
    this.showPicture(this.picture);
  }
}

async function openPage() {
  const data = JSON.parse(document.getElementById("data").textContent);
  return new Page(data, await Promise.all(data.runs.map((run) => Run.load(data, run))));
}

window.opened = openPage();
