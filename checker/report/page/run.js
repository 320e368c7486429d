// One run's moments, as checker/timeline/moment.h defines them, in a column for each field.
/* global d3 */
/* exported NONE, Kind, Flag, Run */
"use strict";

const NONE = -1;

const Kind = {
  SEND: 0, RECEIVE: 1, COLLECTIVE: 2, FINALIZE: 3, OTHER: 4, WAIT: 5, CALLBACK: 6, OUTPUT: 7,
  MATCH: 8, RETURN: 9, OBJECT: 10, ATTRIBUTE: 11, CONNECTION: 12, CHANGE: 13, FINDING: 14,
  EXIT: 15, GAP: 16,
};

const Flag = {
  BLOCKING: 1, PROBE: 2, ANY_SOURCE: 4, ANY_TAG: 8, SYNCHRONOUS: 16, UNRETURNED: 32, IN_VAIN: 64,
  CANCELLED: 128, MATCHED: 512,
};

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Float64Array(await new Response(stream).arrayBuffer());
}

class Run {
  static async load(data, described) {
    return new Run(data, described, await inflate(described.moments));
  }

  constructor(data, described, table) {
    Object.assign(this, described, { texts: data.texts, sites: data.sites });
    this.length = table.length / data.columns.length;
    data.columns.forEach((name, index) => {
      const column = table.subarray(index * this.length, (index + 1) * this.length);
      for (let i = 1; i < column.length; i++) column[i] += column[i - 1];
      this[name] = column;
    });

    this.calls = this.lanes.map(() => []);
    this.outputs = this.lanes.map(() => []);
    this.gaps = [];
    for (let i = 0; i < this.length; i++) {
      if (this.isCall(i)) this.calls[this.lane[i]].push(i);
      else if (this.kind[i] === Kind.OUTPUT) this.outputs[this.lane[i]].push(i);
      else if (this.kind[i] === Kind.GAP) this.gaps.push(i);
    }

    const stuck = this.calls.some((calls) => this.has(calls[calls.length - 1], Flag.UNRETURNED));
    const lastColumn = d3.max(this.endColumn) + (stuck ? 0.5 : 0);
    this.axes = {
      order: { from: this.column, to: this.endColumn, end: lastColumn },
      time: { from: this.time, to: this.endTime, end: d3.max(this.endTime) * 1.05 + 1 },
    };
  }

  isCall(moment) {
    return this.kind[moment] <= Kind.CALLBACK;
  }

  has(moment, flag) {
    return (this.flags[moment] & flag) !== 0;
  }

  siteOf(moment) {
    return this.sites[this.site[moment]];
  }

  laneName(moment) {
    return this.lanes[this.lane[moment]].name;
  }

  describe(moment) {
    const words = this.texts[this.text[moment]];
    return this.kind[moment] === Kind.GAP ? words : `${this.laneName(moment)}: ${words}`;
  }

  place(moment) {
    const { file, line } = this.siteOf(moment);
    return line ? `${file}:${line}` : "";
  }

  // The bar that stands for a moment, or NONE.
  callOf(moment) {
    if (this.isCall(moment)) return moment;
    return this.kind[moment] === Kind.MATCH || this.kind[moment] === Kind.RETURN
      ? this.call[moment] : NONE;
  }

  // The call in which the program saw an operation complete, or else the one that started it.
  completion(operation) {
    return this.call[operation] === NONE ? operation : this.call[operation];
  }

  // The position in a lane's calls of the first one that ends after `value` on an axis.
  firstCallAfter(lane, axis, value, low = 0) {
    const calls = this.calls[lane];
    let high = calls.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.endOn(axis, calls[middle]) <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  endOn(axis, moment) {
    return this.has(moment, Flag.UNRETURNED) ? axis.end : axis.to[moment];
  }
}
