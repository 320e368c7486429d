// The buttons, fields and keys, and what each asks of the page.
/* global d3, NONE, findLane, findMoments */
/* exported bindControls */
"use strict";

const ZOOM_FACTOR = 1.6;

function bindButtons(page) {
  const clicks = {
    theme: () => page.setTheme(!page.dark),
    back: () => page.goBy(-1),
    forward: () => page.goBy(1),
    "zoom-in": () => page.views.forEach((view) => view.zoom(ZOOM_FACTOR)),
    "zoom-out": () => page.views.forEach((view) => view.zoom(1 / ZOOM_FACTOR)),
    fit: () => page.views.forEach((view) => view.reframe("all")),
    difference: () => page.showDifference(),
    "by-time": () => page.useTime(d3.event.target.checked),
    "show-graph": () => page.showPicture("graph"),
    "show-matrix": () => page.showPicture("matrix"),
  };
  for (const [id, action] of Object.entries(clicks)) d3.select(`#${id}`).on("click", action);
  d3.select("#slider").on("input", () => page.goTo(Number(d3.event.target.value)));
}

function search(page, query, backwards) {
  const found = findMoments(page.view.run, query);
  const { selected } = page.view.marks;
  const next = backwards ? d3.bisectLeft(found, selected) - 1 : d3.bisectRight(found, selected);
  const position = (next + found.length) % found.length;
  if (found.length) page.select(page.view, found[position]);
  d3.select("#found").text(found.length ? `${position + 1} of ${found.length}` : "not found");
}

// A rank or a step that is accepted gives the keys back to the timeline.
function bindFields(page) {
  const accept = (field, fits, complaint, action) => {
    field.setCustomValidity(fits ? "" : complaint);
    if (!field.reportValidity()) return;
    action();
    field.blur();
  };
  const entries = {
    step: (field) => accept(field, field.value, "Type the number of a step.",
      () => page.goTo(field.valueAsNumber - 1)),
    rank(field) {
      const lane = findLane(page.view.run, field.value);
      accept(field, lane !== NONE, "This run has no such rank.", () => page.goToLane(lane));
    },
    search: (field, event) => search(page, field.value, event.shiftKey),
  };
  for (const [id, enter] of Object.entries(entries)) {
    const field = document.getElementById(id);
    field.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.key === "Enter") enter(field, event);
      if (event.key === "Escape") field.blur();
    });
  }
}

function bindKeys(page) {
  const click = (id) => () => document.getElementById(id).click();
  const type = (id) => () => {
    document.getElementById(id).focus();
    document.getElementById(id).select();
  };
  const anyTime = {
    n: () => page.chooseFinding(page.finding + 1),
    p: () => page.chooseFinding(page.finding - 1),
    t: click("theme"),
  };
  const withRun = {
    arrowleft: click("back"),
    arrowright: click("forward"),
    arrowup: () => page.goAcross(-1),
    arrowdown: () => page.goAcross(1),
    ",": () => page.goAlong(false),
    ".": () => page.goAlong(true),
    home: () => page.goTo(0),
    end: () => page.goTo(Infinity),
    "+": click("zoom-in"),
    "=": click("zoom-in"),
    "-": click("zoom-out"),
    0: click("fit"),
    r: type("rank"),
    g: type("step"),
    "/": type("search"),
    d: click("difference"),
    s: () => page.activate(page.views.find((view) => view !== page.view) || page.view),
    v: click("by-time"),
  };
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const action = anyTime[key] || (page.view && withRun[key]);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

function bindControls(page) {
  bindButtons(page);
  bindFields(page);
  bindKeys(page);
}
