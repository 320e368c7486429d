// Draws the part of a run that a view shows. The work grows with the pixels, not with the run.
/* global d3, NONE, Kind, Flag */
/* exported describeTime, themeColour, Painter */
"use strict";

const NARROWEST_BAR = 3;
const MOST_DETAILED_CALLS = 12000;
const WIDE_BAR = 100;
const CROWD = 40; // of arrows
const FUTURE_OPACITY = 0.3;
const FONT = "12px system-ui, sans-serif";
const COLOUR_OF_KIND =
  ["send", "receive", "transfer", "collective", "other", "other", "wait", "callback"];

function describeTime(nanoseconds) {
  const prefix = d3.formatPrefix(nanoseconds / 1e9);
  return nanoseconds ? `${d3.round(prefix.scale(nanoseconds / 1e9), 3)} ${prefix.symbol}s` : "0 s";
}

function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function crowdOpacity(arrows) {
  return Math.max(0.16, Math.min(1, CROWD / arrows));
}

class Painter {
  constructor(view) {
    this.view = view;
    this.run = view.run;
    this.pen = view.canvas.getContext("2d");
    this.colours = new Map();
    [this.firstLane, this.endLane] = view.visibleLanes();
    const { selected, candidates, blamed } = view.marks;
    this.messages = selected === NONE ? [] : this.run.messagesOf(this.run.callOf(selected));
    const partners = this.messages.map((operation) => this.run.partner[operation]);
    this.involved = new Set([selected, ...partners, ...candidates, ...blamed]);
  }

  // What comes after the step is faint, unless the selection or the finding involves it.
  opacity(moment) {
    return moment > this.view.step && !this.involved.has(moment) ? FUTURE_OPACITY : 1;
  }

  colour(name) {
    if (!this.colours.has(name)) this.colours.set(name, themeColour(name));
    return this.colours.get(name);
  }

  paint() {
    const { pen, view } = this;
    pen.font = FONT;
    pen.textBaseline = "middle";
    this.paintLanes();
    const calls = this.visibleCalls();
    if (calls) {
      calls.forEach((call, index) => this.paintCall(call, calls[index + 1]));
      this.paintMessages(calls);
      this.paintTransfers(calls);
      this.paintChoices(calls);
      for (let lane = this.firstLane; lane < this.endLane; lane++) this.paintOutput(lane);
    } else {
      for (let lane = this.firstLane; lane < this.endLane; lane++) this.paintDenseLane(lane);
    }
    pen.globalAlpha = 1;
    this.run.gaps.forEach((gap) => this.paintGap(gap));
    const inSight = (moment) => view.shows(moment);
    pen.setLineDash([3, 3]);
    view.marks.suspected.filter(inSight).slice(0, MOST_DETAILED_CALLS)
      .forEach((moment) => this.outline(moment, "error", 1.5));
    pen.setLineDash([]);
    view.marks.blamed.filter(inSight).forEach((moment) => this.outline(moment, "error", 2));
    this.paintSelection();
    this.paintMargins(calls ? "" : "zoom in to see the messages");
  }

  fill(colour, x, y, width, height) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  write(text, colour, x, y, align = "left") {
    this.pen.fillStyle = this.colour(colour);
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  paintLanes() {
    const { view } = this;
    this.fill("page", 0, 0, view.width, view.height);
    for (let lane = this.firstLane; lane < this.endLane && view.laneHeight >= 8; lane++) {
      this.fill("line", view.left, Math.round(view.y(lane)), view.width, 1);
    }
  }

  // Those in sight, or null if there are too many to draw one by one.
  visibleCalls() {
    const { run, view } = this;
    let calls = [];
    for (let lane = this.firstLane; lane < this.endLane; lane++) {
      const first = run.firstCallAfter(lane, view.axis, view.valueAt(view.left - 1));
      const end = run.firstCallFrom(lane, view.axis, view.valueAt(view.width));
      if (calls.length + end - first > MOST_DETAILED_CALLS) return null;
      calls = calls.concat(run.calls[lane].slice(first, end));
    }
    return calls;
  }

  // One call stands for all that fall on the same few pixels, and one lane for all on its row.
  paintDenseLane(lane) {
    const { run, view } = this;
    if (lane % Math.ceil(1 / view.laneHeight) !== 0) return;
    const calls = run.calls[lane];
    const height = Math.max(view.barHeight, 1.5);
    let at = run.firstCallAfter(lane, view.axis, view.valueAt(view.left));
    for (let x = view.left; at < calls.length && x < view.width;) {
      const call = calls[at];
      const from = Math.max(x, view.x(view.axis.from[call]));
      x = Math.max(from + 2 * NARROWEST_BAR, view.x(run.endOn(view.axis, call)));
      this.pen.globalAlpha = this.opacity(call);
      this.fill(COLOUR_OF_KIND[run.kind[call]], from, view.y(lane) - height / 2, x - from, height);
      at = run.firstCallAfter(lane, view.axis, view.valueAt(x), at + 1);
    }
  }

  box(moment) {
    const { run, view } = this;
    const from = view.x(view.axis.from[moment]);
    const width = view.x(run.endOn(view.axis, moment)) - from;
    const space = Math.min(2, width / 10);
    const height = view.barHeight * Math.max(0.4, 1 - run.depth[moment] * 0.2);
    return {
      x: from + space,
      y: view.y(run.lane[moment]) - height / 2,
      width: Math.max(width - (2 + run.depth[moment]) * space, NARROWEST_BAR),
      height,
    };
  }

  // From the fullest to the shortest.
  captions(call, width) {
    const { run } = this;
    const kind = run.kind[call];
    if (kind === Kind.CALLBACK) return ["callback"];
    const name = run.siteOf(call).call.replace(/^MPI_/, "");
    if (kind > Kind.TRANSFER) return [name, `${name.slice(0, 6)}…`];
    const peer = run.peer[call] === NONE ? "any" : run.lanes[run.peer[call]].rank;
    const sends = kind === Kind.SEND || run.has(call, Flag.STORES);
    const [word, sign] = sends ? ["to", "→"] : ["from", "←"];
    const captions = [`${name} ${word} ${peer}`, `${name}${sign}${peer}`, name];
    return captions.slice(width < WIDE_BAR ? 1 : 0);
  }

  paintCall(call, next) {
    const { pen, run, view } = this;
    const { x, y, width, height } = this.box(call);
    pen.globalAlpha = this.opacity(call);
    this.fill(COLOUR_OF_KIND[run.kind[call]], x, y, width, height);
    if (run.has(call, Flag.UNRETURNED)) this.hatch(x, y, width, height);
    if (height < 11 || width < 24) return;
    const left = Math.max(x, view.left) + 4;
    const right = run.outer[next] === call ? this.box(next).x : x + width;
    const caption = this.captions(call, width)
      .find((text) => pen.measureText(text).width < right - left);
    if (caption) this.write(caption, "text", left, y + height / 2 + 1);
  }

  hatch(x, y, width, height) {
    const { pen } = this;
    pen.save();
    pen.globalAlpha *= 0.3;
    pen.strokeStyle = this.colour("text");
    pen.lineWidth = 1;
    pen.beginPath();
    const end = Math.min(x + width, this.view.width + height) - height;
    for (let at = Math.max(x, 0); at <= end; at += 7) {
      pen.moveTo(at, y + height);
      pen.lineTo(at + height, y);
    }
    pen.stroke();
    pen.restore();
  }

  outline(moment, colour, thickness, margin = 0) {
    const { x, y, width, height } = this.box(moment);
    this.pen.strokeStyle = this.colour(colour);
    this.pen.lineWidth = Math.min(thickness, height / 2);
    this.pen.strokeRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  }

  // From a send to the place where its receive completes, or to the lane if `receive` is NONE.
  arrow(send, receive, colour, thickness, dashes = []) {
    const { run, view } = this;
    const source = this.box(send);
    const from = source.x + Math.min(source.width * 0.75, view.slant * 0.75);
    const target = receive === NONE ? null : this.box(run.completion(receive));
    const to = target ? target.x + target.width - Math.min(target.width, view.slant) * 0.25
      : from + view.slant * 0.5;
    const toLane = receive === NONE ? run.peer[send] : run.lane[receive];
    const edge = (toLane < run.lane[send] ? -1 : 1) * view.barHeight / 2;
    const top = view.y(run.lane[send]) + edge;
    const bottom = view.y(toLane) + (toLane === run.lane[send] ? edge : -edge);
    const ends = [[from, top], [to, bottom]];
    const onlyFetches = run.has(send, Flag.FETCHES) && !run.has(send, Flag.STORES);
    this.line(...(onlyFetches ? ends.reverse() : ends), colour, thickness, dashes);
  }

  line([from, top], [to, bottom], colour, thickness, dashes) {
    const { pen, view } = this;
    pen.strokeStyle = pen.fillStyle = this.colour(colour);
    pen.lineWidth = thickness;
    pen.setLineDash(dashes);
    pen.beginPath();
    pen.moveTo(from, top);
    pen.lineTo(to, bottom);
    pen.stroke();
    pen.setLineDash([]);
    if (view.laneHeight < 8) return;
    const angle = Math.atan2(bottom - top, to - from);
    const size = Math.min(9, view.laneHeight / 3);
    pen.beginPath();
    pen.moveTo(to, bottom);
    for (const turn of [-0.4, 0.4]) {
      pen.lineTo(to - size * Math.cos(angle + turn), bottom - size * Math.sin(angle + turn));
    }
    pen.fill();
  }

  // A crowd is faint, and without those that leave the picture, so that the calls stay legible.
  paintMessages(calls) {
    const { pen, run } = this;
    const sends = new Set();
    for (const call of calls) {
      if (run.kind[call] === Kind.SEND) sends.add(call);
      if (run.kind[call] === Kind.RECEIVE) sends.add(run.partner[call]);
    }
    sends.delete(NONE);
    const opacity = crowdOpacity(sends.size);
    const inSight = (lane) => lane >= this.firstLane && lane < this.endLane;
    for (const send of sends) {
      if (opacity < 1 && !(inSight(run.lane[send]) && inSight(run.peer[send]))) continue;
      const lost = !run.has(send, Flag.MATCHED | Flag.CANCELLED);
      pen.globalAlpha = (lost ? 1 : opacity) * this.opacity(send);
      if (lost) this.arrow(send, NONE, "error", 1.5, [2, 3]);
      else if (run.partner[send] !== NONE) this.arrow(send, run.partner[send], "text", 1.2);
    }
  }

  paintTransfers(calls) {
    const transfers = calls.filter((call) => this.run.kind[call] === Kind.TRANSFER);
    for (const transfer of transfers) {
      this.pen.globalAlpha = crowdOpacity(transfers.length) * this.opacity(transfer);
      this.arrow(transfer, NONE, "text", 1.2);
    }
  }

  // On the corner of its call, or on the lane if it belongs to none.
  paintChoices(calls) {
    const { run, view } = this;
    const alone = run.choices.filter((choice) => run.call[choice] === NONE && view.shows(choice));
    const deviating = calls.filter((call) => run.has(call, Flag.DEVIATES));
    for (const moment of deviating.concat(alone).slice(0, MOST_DETAILED_CALLS)) {
      const { x, y } = this.box(moment);
      this.pen.globalAlpha = this.opacity(moment);
      if (view.laneHeight >= 8) this.write("◆", "possible", x + 2, y, "center");
    }
  }

  // Above the lane, where there is room.
  paintOutput(lane) {
    const { pen, run, view } = this;
    const lines = run.outputs[lane];
    const after = d3.bisector((line) => view.axis.from[line]).left;
    let at = after(lines, view.valueAt(view.left - 1));
    for (let x = 0; at < lines.length && x < view.width && view.laneHeight > 48;) {
      const text = run.texts[run.text[lines[at]]].replace(/^[^"]*/, "");
      x = view.x(view.axis.from[lines[at]]) + 2;
      pen.globalAlpha = this.opacity(lines[at]);
      this.write(text, "faint", x, view.y(lane) - view.barHeight / 2 - 9);
      at = after(lines, view.valueAt(x + pen.measureText(text).width + 8), at + 1);
    }
  }

  paintGap(gap) {
    const { run, view } = this;
    const from = view.x(view.axis.from[gap]);
    const to = view.x(view.axis.from[Math.min(gap + 1, run.length - 1)]);
    if (to < view.left || from > view.width) return;
    const middle = (Math.max(from, view.left) + Math.min(to, view.width)) / 2;
    this.write(run.describe(gap), "faint", middle, view.height / 2, "center");
  }

  paintSelection() {
    const { run, view } = this;
    const { selected, candidates, difference } = view.marks;
    if (difference !== NONE) {
      const { x: start, y, width } = this.box(difference);
      const x = Math.max(start, Math.min(view.left, start + width));
      this.pen.font = `bold ${FONT}`;
      const label = "▼ first difference";
      this.fill("page", x, y - 19, this.pen.measureText(label).width, 14);
      this.write(label, "possible", x, y - 12);
      this.pen.font = FONT;
    }
    if (selected === NONE) return;
    const call = run.callOf(selected);
    candidates.forEach((send) => this.arrow(send, call, "possible", 2, [6, 4]));
    if (run.kind[call] === Kind.TRANSFER) this.arrow(call, NONE, "accent", 2);
    for (const operation of this.messages.slice(0, MOST_DETAILED_CALLS)) {
      const pair = [operation, run.partner[operation]];
      this.arrow(...(run.kind[operation] === Kind.SEND ? pair : pair.reverse()), "accent", 2);
    }
    this.outline(call === NONE ? selected : call, "accent", 2, 2.5);
  }

  paintMargins(hint) {
    const { run, view } = this;
    this.fill("page", 0, 0, view.left - 4, view.height);
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(14 / view.laneHeight)));
    for (let lane = Math.ceil(this.firstLane / every) * every; lane < this.endLane; lane += every) {
      this.write(run.lanes[lane].name, "text", view.left - 10, view.y(lane), "right");
    }

    this.fill("page", 0, 0, view.width, view.top - 4);
    if (!view.byOrder) {
      const span = d3.scale.linear().domain([view.valueAt(view.left), view.valueAt(view.width)]);
      for (const tick of span.ticks(view.width / 130).filter((time) => time >= 0)) {
        this.fill("faint", view.x(tick), 2, 1, view.top - 6);
        this.write(describeTime(tick), "faint", view.x(tick) + 4, 9);
      }
    } else {
      this.write("order of cause and effect →", "faint", view.left, 9);
      const some = this.endLane - this.firstLane < run.lanes.length;
      if (view.room.x < 400) return;
      this.write(hint || (some ? `drag to see all ${run.lanes.length} lanes` : ""), "faint",
        view.width - 10, 9, "right");
    }
  }
}
