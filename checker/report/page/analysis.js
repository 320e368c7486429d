// Questions about a run. Each is answered in one pass over its moments.
/* global NONE, Kind, Flag */
/* exported stateAfter, firstDifference */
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
    } else if (kind <= Kind.CALLBACK) {
      const settled = matched[i] || (over && run.has(i, Flag.CANCELLED | Flag.IN_VAIN))
        || (run.has(i, Flag.MATCHED) && run.partner[i] === NONE);
      if (kind === Kind.SEND && !settled) state.messages.push(i);
      if (kind === Kind.RECEIVE && !settled && !over) state.receives.push(i);
      const blocks = kind >= Kind.WAIT || run.has(i, Flag.BLOCKING);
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
