// Questions about a run. Each is answered in one pass over its moments.
/* global NONE, Kind, Flag */
/* exported stateAfter, firstDifference, momentsOfFinding */
"use strict";

// Lists of the moments that began what is still there after a step.
function stateAfter(run, step) {
  const state = {
    blocked: [], messages: [], receives: [], requests: [], objects: [], attributes: [],
    connections: [],
  };
  const lasting = {
    [Kind.OBJECT]: state.objects,
    [Kind.ATTRIBUTE]: state.attributes,
    [Kind.CONNECTION]: state.connections,
  };
  const matched = new Uint8Array(run.length);
  for (let i = step; i >= 0; i--) {
    const kind = run.kind[i];
    const over = run.ended[i] !== NONE && run.ended[i] <= step;
    if (kind === Kind.MATCH) {
      matched[run.call[i]] = 1;
      if (!run.has(run.call[i], Flag.PROBE)) matched[run.partner[i]] = 1;
    } else if (kind <= Kind.WAIT) {
      const settled = matched[i] || (over && run.has(i, Flag.CANCELLED | Flag.IN_VAIN))
        || (run.has(i, Flag.MATCHED) && run.partner[i] === NONE);
      if (kind === Kind.SEND && !settled) state.messages.push(i);
      if (kind === Kind.RECEIVE && !settled && !over) state.receives.push(i);
      const blocks = kind === Kind.WAIT || run.has(i, Flag.BLOCKING);
      if (blocks && (run.has(i, Flag.UNRETURNED) || run.ended[i] > step)) state.blocked.push(i);
      if (!blocks && !over) state.requests.push(i);
    } else if (!over && lasting[kind]) {
      lasting[kind].push(i);
    }
  }
  Object.values(state).forEach((list) => list.reverse());
  return state;
}

// The earliest pair of calls, one from each run, at which a lane's story parts; or null.
function firstDifference(one, other) {
  const senderOf = (run, call) => (run.kind[call] === Kind.RECEIVE && run.partner[call] !== NONE
    ? run.lane[run.partner[call]] : NONE);
  const differences = [];
  one.calls.forEach((calls, lane) => {
    const twins = other.calls[lane] || [];
    for (let i = 0; i < Math.min(calls.length, twins.length); i++) {
      const senders = [senderOf(one, calls[i]), senderOf(other, twins[i])];
      const otherMatch = !senders.includes(NONE) && senders[0] !== senders[1];
      if (otherMatch || one.site[calls[i]] !== other.site[twins[i]]
          || one.text[calls[i]] !== other.text[twins[i]]) {
        differences.push({ pair: [calls[i], twins[i]], otherMatch });
        break;
      }
    }
  });
  // A call that never returns may start before the match that is the reason.
  differences.sort((a, b) => b.otherMatch - a.otherMatch || a.pair[0] - b.pair[0]);
  return differences.length ? differences[0].pair : null;
}

function stepOfFinding(run, finding) {
  const line = finding.locations.length ? finding.locations[0].line : 0;
  for (let i = 0; i < run.length; i++) {
    if (run.kind[i] === Kind.FINDING && run.siteOf(i).line === line
        && run.texts[run.text[i]].endsWith(`[${finding.rule}]`)) return i;
  }
  return NONE;
}

// The step at which a finding was made, and for each of its locations, the latest moment by then
// of each rank that was there.
function momentsOfFinding(run, finding) {
  const found = stepOfFinding(run, finding);
  const step = found === NONE ? run.length - 1 : found;
  const byLocation = finding.locations.map((location) => {
    const isThere = run.sites.map(({ file, line, call }) =>
      file === location.file && line === location.line && call === location.call);
    const ranks = new Set((location.ranks || []).map((rank, i) =>
      `${location.jobs ? location.jobs[i] : 0} ${rank}`));
    const concerned = run.lanes.map(({ job, rank }) => ranks.has(`${job} ${rank}`));
    const latest = new Map();
    for (let i = 0; i <= step; i++) {
      const lane = run.lane[i];
      if (!isThere[run.site[i]] || !concerned[lane]) continue;
      if (run.isCall(i) || !latest.has(lane)) latest.set(lane, i);
    }
    return [...latest.values()];
  });
  return { step, byLocation };
}
