// What is selected, and the buttons and keys that change it.
/* global d3, NONE, Run, View, describeTime, firstDifference, momentsOfFinding,
   showAccount, showCandidates, showFindings, showGraph, showMatrix, showSource, showState,
   showSummary */
"use strict";

class Page {
  constructor(data, runs) {
    this.data = data;
    this.findings = data.report.findings;
    this.finding = NONE;
    this.views = runs.map((run) =>
      new View(d3.select("#timelines"), run, (view, moment) => this.select(view, moment)));
    this.view = this.views[0];
    showSummary(data);
    showFindings(this.findings, (finding, location) => this.chooseFinding(finding, location),
      (frame) => this.showLine(frame));
    this.setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
    d3.select("#theme").on("click", () => this.setTheme(!this.dark));

    if (this.view) this.start();
    else d3.select("#timelines").append("p").text("No run was recorded.");
    if (this.findings.length) this.chooseFinding(0, 0);
    if (this.views.length === 2) this.compare();
  }

  start() {
    const { run } = this.view;
    this.views.forEach((view) => this.entitle(view));
    this.views.forEach((view) => view.makeReadable());
    this.bindControls();
    this.bindKeys();
    showAccount(run.account);
    this.showFirstPicture();
    this.selectInWhole(this.view, Math.max(0, run.kind.findIndex((_, each) => run.isCall(each))));
  }

  entitle({ run, heading }) {
    const verb = run === this.views[0].run ? "fails" : "passes";
    heading.text(this.views.length > 1 ? `A schedule that ${verb}` : "The run");
    if (run.gaps.length === 0) return;
    const [kept, total] = [run.length - run.gaps.length, run.total].map(d3.format(","));
    heading.append("span").classed("warning", true).text(` is too long to show whole: these are ${
      kept} of its ${total} events, from the start, around the findings and at the end`);
  }

  compare() {
    const pair = firstDifference(...this.views.map((view) => view.run));
    if (!pair) return;
    this.views.forEach((view, index) => { view.marks.difference = pair[index]; });
    d3.select("#difference").property("hidden", false);
    this.showDifference();
  }

  showDifference() {
    for (const view of [...this.views].reverse()) {
      if (view.marks.difference !== NONE) this.selectInWhole(view, view.marks.difference);
    }
  }

  // Shows a moment, and the run as far as `step`.
  select(view, moment, step = moment) {
    const { run } = view;
    const call = run.callOf(moment);
    this.view = view;
    view.step = step;
    view.marks.selected = moment;
    view.marks.candidates = run.otherSenders[call] || [];
    view.reveal(moment);

    d3.select("#slider").property({ max: run.length - 1, value: step });
    d3.select("#position").text(`step ${step + 1} of ${run.length}`);
    const whereAndWhen = [run.place(moment), `at ${describeTime(run.time[moment])}`];
    d3.select("#event").text(run.describe(moment)).append("span").classed("faint", true)
      .text(` (${whereAndWhen.filter(Boolean).join(", ")})`);
    showCandidates(run, call, view.marks.candidates, (send) => this.select(view, send, step));
    showState(run, step, run.lane[moment]);
    this.showLine(run.siteOf(moment));
  }

  selectInWhole(view, moment) {
    this.select(view, moment, view.run.length - 1);
  }

  showLine(place) {
    const finding = this.findings[this.finding];
    showSource(this.data.sources, place, finding ? finding.locations : []);
  }

  chooseFinding(index, position) {
    const finding = this.findings[index];
    if (!finding) return;
    this.finding = index;
    d3.selectAll(".finding").classed("chosen", (_, each) => each === index);
    const [view] = this.views;
    const location = finding.locations[position];
    if (view) {
      const { step, byLocation } = momentsOfFinding(view.run, finding);
      const [own] = byLocation[position] || [];
      view.marks.blamed = byLocation.filter((_, each) => finding.locations[each].role !== "step")
        .flat();
      this.select(view, own === undefined ? step : own, step);
    }
    if (location) this.showLine(location);
  }

  goTo(step) {
    this.select(this.view, Math.max(0, Math.min(step, this.view.run.length - 1)));
  }

  // Selects the call that is some lanes below, or some calls further along, the selected one.
  move(lanes, calls) {
    const { run, marks, step } = this.view;
    const from = run.callOf(marks.selected) === NONE ? marks.selected : run.callOf(marks.selected);
    const lane = run.lane[from] + lanes;
    const row = run.calls[lane] || [];
    if (row.length === 0) return;
    const position = run.firstCallAfter(lane, run.axes.order, run.column[from]);
    const call = row[Math.max(0, Math.min(position + calls, row.length - 1))];
    this.select(this.view, call, Math.max(call, step));
  }

  showFirstPicture() {
    const hangs = this.views[0].run.awaiting.length > 0;
    d3.select("#show-graph").property("hidden", !hangs);
    this.showPicture(hangs ? "graph" : "matrix");
  }

  showPicture(name) {
    const [view] = this.views;
    const select = (call) => this.selectInWhole(view, call);
    this.picture = name;
    d3.select("#show-graph").attr("aria-pressed", name === "graph");
    d3.select("#show-matrix").attr("aria-pressed", name === "matrix");
    if (name === "graph") showGraph(view.run, select);
    else showMatrix(view.run);
  }

  setTheme(dark) {
    this.dark = dark;
    d3.select(document.documentElement).classed("dark", dark);
    this.views.forEach((view) => view.redraw());
    if (this.picture) this.showPicture(this.picture);
  }

  bindControls() {
    const clicks = {
      back: () => this.goTo(this.view.step - 1),
      forward: () => this.goTo(this.view.step + 1),
      "zoom-in": () => this.views.forEach((view) => view.zoom(1.6)),
      "zoom-out": () => this.views.forEach((view) => view.zoom(1 / 1.6)),
      fit: () => this.views.forEach((view) => view.fit()),
      difference: () => this.showDifference(),
      "by-time": () => this.views.forEach((view) => view.useTime(d3.event.target.checked)),
      "show-graph": () => this.showPicture("graph"),
      "show-matrix": () => this.showPicture("matrix"),
    };
    for (const [id, action] of Object.entries(clicks)) d3.select(`#${id}`).on("click", action);
    d3.select("#slider").on("input", () => this.goTo(Number(d3.event.target.value)));
  }

  bindKeys() {
    const click = (id) => () => document.getElementById(id).click();
    const keys = {
      arrowleft: click("back"),
      arrowright: click("forward"),
      arrowup: () => this.move(-1, 0),
      arrowdown: () => this.move(1, 0),
      ",": () => this.move(0, -1),
      ".": () => this.move(0, 1),
      home: () => this.goTo(0),
      end: () => this.goTo(Infinity),
      "+": click("zoom-in"),
      "=": click("zoom-in"),
      "-": click("zoom-out"),
      0: click("fit"),
      n: () => this.chooseFinding(this.finding + 1, 0),
      p: () => this.chooseFinding(this.finding - 1, 0),
      d: click("difference"),
      s: () => this.switchSchedule(),
      v: click("by-time"),
      t: click("theme"),
    };
    document.addEventListener("keydown", (event) => {
      const action = keys[event.key.toLowerCase()];
      const scrolls = event.target.matches("#source, #state") && event.key.startsWith("Arrow");
      if (!action || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
  }

  switchSchedule() {
    const other = this.views.find((view) => view !== this.view) || this.view;
    this.select(other, Math.max(other.marks.selected, 0), other.step);
  }
}

async function openPage() {
  const data = JSON.parse(document.getElementById("data").textContent);
  const runs = await Promise.all(data.runs.map((run) => Run.load(data, run)));
  // The failing one goes first. Beside a run in which buffering hid a deadlock, that is the second.
  const hangs = (run) => run.awaiting.length > 0;
  return new Page(data, runs.filter((run) => run.length > 0).sort((a, b) => hangs(b) - hangs(a)));
}

window.opened = openPage();
