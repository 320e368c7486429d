// One run's moments, as checker/timeline/moment.h defines them, in a column for each field.
/* global d3 */
/* exported NONE, Kind, Flag, Run */
"use strict";

const NONE = -1;

const Kind = {
  SEND: 0, RECEIVE: 1, TRANSFER: 2, COLLECTIVE: 3, FINALIZE: 4, OTHER: 5, WAIT: 6, CALLBACK: 7,
  OUTPUT: 8, MATCH: 9, RETURN: 10, OBJECT: 11, ATTRIBUTE: 12, CONNECTION: 13, CHANGE: 14,
  CHOICE: 15, FINDING: 16, EXIT: 17, GAP: 18,
};

const Flag = {
  BLOCKING: 1, PROBE: 2, ANY_SOURCE: 4, UNRETURNED: 32, IN_VAIN: 64, CANCELLED: 128, FETCHES: 256,
  MATCHED: 512, DEVIATES: 4096, STORES: 8192,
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
    this.choices = [];
    this.outer = new Int32Array(this.length).fill(NONE); // the bar that a call is inside
    for (let i = 0; i < this.length; i++) {
      if (this.isCall(i)) this.addCall(i);
      else if (this.kind[i] === Kind.OUTPUT) this.outputs[this.lane[i]].push(i);
      else if (this.kind[i] === Kind.GAP) this.gaps.push(i);
      else if (this.kind[i] === Kind.CHOICE) this.choices.push(i);
    }

    const stuck = this.calls.some((calls) => this.has(calls.at(-1), Flag.UNRETURNED));
    const lastColumn = d3.max(this.endColumn) + (stuck ? 0.5 : 0);
    this.axes = {
      order: { from: this.column, to: this.endColumn, end: lastColumn },
      time: { from: this.time, to: this.endTime, end: d3.max(this.endTime) * 1.05 + 1 },
    };
  }

  addCall(call) {
    const calls = this.calls[this.lane[call]];
    let outer = calls.length ? calls.at(-1) : NONE;
    while (outer !== NONE && this.depth[outer] >= this.depth[call]) outer = this.outer[outer];
    this.outer[call] = outer;
    calls.push(call);
  }

  // The calls and callbacks that a call is inside, innermost first.
  enclosing(call) {
    const outer = this.outer[call];
    return outer === NONE ? [] : [outer, ...this.enclosing(outer)];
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
    return [Kind.MATCH, Kind.RETURN, Kind.CHOICE].includes(this.kind[moment])
      ? this.call[moment] : NONE;
  }

  // The call in which the program saw an operation complete, or else the one that started it.
  completion(operation) {
    return this.call[operation] === NONE ? operation : this.call[operation];
  }

  // The messages that a call starts or completes, each as its own side's operation.
  messagesOf(call) {
    return call === NONE ? [] : this.calls[this.lane[call]]
      .filter((each) => this.partner[each] !== NONE && (each === call || this.call[each] === call));
  }

  // The position in a lane's calls of the first one that ends after `value` on an axis, or is
  // inside one that does.
  firstCallAfter(lane, axis, value, low = 0) {
    const calls = this.calls[lane];
    let high = calls.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      let call = calls[middle];
      while (this.outer[call] !== NONE) call = this.outer[call];
      if (this.endOn(axis, call) <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  // Likewise of the first one that starts after `value`.
  firstCallFrom(lane, axis, value) {
    return d3.bisector((call) => axis.from[call]).right(this.calls[lane], value);
  }

  endOn(axis, moment) {
    return this.has(moment, Flag.UNRETURNED) ? axis.end : axis.to[moment];
  }
}
