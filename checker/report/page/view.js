// A window on a run's timeline: where it looks, and how the mouse moves it.
/* global d3, NONE, Painter */
/* exported View */
"use strict";

const LANE_HEIGHTS = { readable: 17, tallest: 90 };
const COLUMN_WIDTHS = { readable: 80, widest: 170 };

class View {
  // `onSelect(view, moment)` hears of clicks.
  constructor(parent, run, onSelect) {
    this.run = run;
    this.axis = run.axes.order;
    this.step = run.length - 1;
    this.marks = { selected: NONE, difference: NONE, blamed: [], candidates: [] };
    this.top = 24;
    this.left = 22 + 7 * d3.max(run.lanes, (lane) => lane.name.length);
    this.start = 0; // the value of the axis at the left edge
    this.scroll = 0; // in lanes

    this.frame = parent.append("section").classed("timeline", true);
    this.heading = this.frame.append("h2");
    this.canvas = this.frame.append("div").append("canvas")
      .attr({ role: "img", "aria-label": "A timeline with a lane for each rank" }).node();
    this.listen(onSelect);
  }

  listen(onSelect) {
    let dragged = 0;
    d3.select(this.canvas)
      .call(d3.behavior.drag()
        .on("dragstart", () => { dragged = 0; })
        .on("drag", () => {
          dragged += Math.hypot(d3.event.dx, d3.event.dy);
          this.pan(d3.event.dx, d3.event.dy);
        })
        .on("dragend", () => {
          const call = this.callAt(...d3.mouse(this.canvas));
          if (dragged < 4 && call !== NONE) onSelect(this, call);
        }))
      .on("mousemove", () => {
        const call = this.callAt(...d3.mouse(this.canvas));
        const { run } = this;
        this.canvas.title = call === NONE ? "" : `${run.describe(call)}\n${run.place(call)}`;
      });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (event.shiftKey) this.pan(0, -event.deltaY - event.deltaX);
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(-event.deltaX, 0);
      else this.zoom(2 ** (-event.deltaY / 300), event.offsetX, event.offsetY);
    }, { passive: false });
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  measure() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.room = { x: this.width - this.left - 12, y: this.height - this.top - 4 };
  }

  get byOrder() {
    return this.axis === this.run.axes.order;
  }

  get barHeight() {
    return Math.min(24, this.laneHeight * 0.8);
  }

  // How far an arrow leans.
  get slant() {
    return this.byOrder ? this.scale : 0;
  }

  x(value) {
    return this.left + (value - this.start) * this.scale;
  }

  valueAt(x) {
    return this.start + (x - this.left) / this.scale;
  }

  // The middle of a lane.
  y(lane) {
    return this.top + (lane - this.scroll + 0.5) * this.laneHeight;
  }

  laneAt(y) {
    return this.scroll + (y - this.top) / this.laneHeight;
  }

  visibleLanes() {
    return [Math.floor(this.scroll),
      Math.min(this.run.lanes.length, Math.ceil(this.laneAt(this.height)))];
  }

  callAt(x, y) {
    const lane = Math.floor(this.laneAt(y));
    if (!this.run.calls[lane] || x < this.left) return NONE;
    const position = this.run.firstCallAfter(lane, this.axis, this.valueAt(x - 3));
    const call = this.run.calls[lane][position];
    return this.x(this.axis.from[call]) <= x + 3 ? call : NONE;
  }

  // The scale and lane height at which everything is in sight.
  fitted() {
    this.measure();
    const scale = this.room.x / Math.max(this.axis.end, 1);
    return {
      scale: this.byOrder ? Math.min(scale, COLUMN_WIDTHS.widest) : scale,
      laneHeight: Math.min(this.room.y / this.run.lanes.length, LANE_HEIGHTS.tallest),
    };
  }

  fit() {
    Object.assign(this, this.fitted());
    this.pan(0, 0);
  }

  makeReadable() {
    this.fit();
    if (this.byOrder) this.scale = Math.max(this.scale, COLUMN_WIDTHS.readable);
    this.laneHeight = Math.max(this.laneHeight, LANE_HEIGHTS.readable);
  }

  useTime(wanted) {
    this.axis = wanted ? this.run.axes.time : this.run.axes.order;
    this.makeReadable();
    if (this.marks.selected !== NONE) this.reveal(this.marks.selected);
  }

  pan(right, down) {
    const within = (value, most) => Math.max(0, Math.min(value, most));
    this.start = within(this.start - right / this.scale, this.axis.end - this.room.x / this.scale);
    this.scroll = within(this.scroll - down / this.laneHeight,
      this.run.lanes.length - this.room.y / this.laneHeight);
    this.redraw();
  }

  // Lanes grow and shrink along, but only between all in sight and a readable height.
  zoom(factor, x = (this.left + this.width) / 2, y = (this.top + this.height) / 2) {
    const [value, lane, least] = [this.valueAt(x), this.laneAt(y), this.fitted()];
    this.scale = Math.max(least.scale, Math.min(this.scale * factor, 4 * COLUMN_WIDTHS.widest));
    this.laneHeight = Math.max(least.laneHeight,
      Math.min(this.laneHeight * factor, 2 * LANE_HEIGHTS.readable));
    this.pan(x - this.x(value), (this.laneAt(y) - lane) * this.laneHeight);
  }

  reveal(moment) {
    const x = this.x(this.axis.from[moment]);
    const y = this.y(this.run.lane[moment]);
    this.pan(x < this.left || x > this.width - 60 ? this.left + this.room.x / 2 - x : 0,
      y < this.top || y > this.height - 8 ? this.top + this.room.y / 2 - y : 0);
  }

  redraw() {
    cancelAnimationFrame(this.pendingFrame);
    this.pendingFrame = requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.measure();
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
    new Painter(this).paint();
  }
}
