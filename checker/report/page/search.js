// Finds what the user has typed: a call, a source line or a rank.
/* global NONE */
/* exported findMoments, findLane */
"use strict";

// "41" and "halo.c:41" mean a line, which may be a caller's. Anything else is looked for in the
// words of each event, and in the names of its file and its callers.
function findMoments(run, query) {
  const words = query.trim().toLowerCase();
  const [, file = "", line] = /^(?:(.*):)?(\d+)$/.exec(words) || [];
  const has = (text = "") => text.toLowerCase().includes(line ? file : words);
  const fits = (frame) => (line ? frame.line === Number(line) && has(frame.file)
    : has(frame.file) || has(frame.function));
  const bySite = run.sites.map((site) => fits(site) || site.callers.some(fits));
  const byText = run.texts.map((text) => !line && has(text));
  const found = [];
  for (let i = 0; words && i < run.length; i++) {
    const standsAlone = run.isCall(i) || run.callOf(i) === NONE;
    if (run.isCall(i) && bySite[run.site[i]] || standsAlone && byText[run.text[i]]) found.push(i);
  }
  return found;
}

// "3", or "1:3" for a rank of a spawned job. NONE if there is no such rank.
function findLane(run, name) {
  const [, job = 0, rank] = /^\s*(?:(\d+):)?(\d+)\s*$/.exec(name) || [];
  return run.lanes.findIndex((lane) => lane.job === Number(job) && lane.rank === Number(rank));
}
