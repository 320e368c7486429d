// A window on a run's timeline: where it looks, and how the mouse moves it.
/* global d3, NONE, Painter */
/* exported View */
"use strict";

const LANE_HEIGHTS = { readable: 17, tallest: 90 };
const COLUMN_WIDTHS = { readable: 80, widest: 170 };

class View {
  // `listener.onSelect(view, moment)` hears of clicks, and `listener.onMove()` of any change.
  constructor(parent, run, listener) {
    this.run = run;
    this.listener = listener;
    this.axis = run.axes.order;
    this.step = run.length - 1;
    this.marks = { selected: NONE, difference: NONE, blamed: [], suspected: [], candidates: [] };
    this.framing = "readable"; // or "all", which both follow the size; or "free"
    this.scales = new Map(); // by axis, until the next zoom
    this.top = 24;
    this.left = 22 + 7 * d3.max(run.lanes, (lane) => lane.name.length);
    this.start = 0; // the value of the axis at the left edge
    this.scroll = 0; // in lanes

    this.frame = parent.append("section").classed("timeline", true);
    this.heading = this.frame.append("h2");
    this.canvas = this.frame.append("div").append("canvas")
      .attr({ role: "img", "aria-label": "A timeline with a lane for each rank" }).node();
    this.listen();
  }

  listen() {
    let dragged = 0;
    d3.select(this.canvas)
      .call(d3.behavior.drag()
        .on("dragstart", () => { dragged = 0; })
        .on("drag", () => {
          dragged += Math.hypot(d3.event.dx, d3.event.dy);
          if (dragged >= 4) this.drag(d3.event.dx, d3.event.dy);
        })
        .on("dragend", () => {
          const call = this.callAt(...d3.mouse(this.canvas));
          if (dragged < 4) this.listener.onSelect(this, call);
        }))
      .on("mousemove", () => {
        const call = this.callAt(...d3.mouse(this.canvas));
        const { run } = this;
        this.canvas.title = call === NONE ? "" : `${run.describe(call)}\n${run.place(call)}`;
      });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (event.shiftKey) this.drag(0, -event.deltaY - event.deltaX);
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.drag(-event.deltaX, 0);
      else this.zoom(2 ** (-event.deltaY / 300), [event.offsetX, event.offsetY]);
    }, { passive: false });
    new ResizeObserver(() => this.resize()).observe(this.canvas);
  }

  measure() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.room = { x: this.width - this.left - 12, y: this.height - this.top - 4 };
  }

  get byOrder() {
    return this.axis === this.run.axes.order;
  }

  // The bar of the selected moment, or that moment itself if it has none.
  get selectedCall() {
    const call = this.run.callOf(this.marks.selected);
    return call === NONE ? this.marks.selected : call;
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

  // The innermost one there, or NONE.
  callAt(x, y) {
    const { run, axis } = this;
    const lane = Math.floor(this.laneAt(y));
    if (!run.calls[lane] || x < this.left) return NONE;
    const reaches = (call) => this.x(run.endOn(axis, call)) >= x - 3;
    const latestBy = (edge) =>
      run.calls[lane][run.firstCallFrom(lane, axis, this.valueAt(edge)) - 1];
    const latest = [latestBy(x), latestBy(x + 3)].filter((call) => call !== undefined);
    return latest.flatMap((call) => [call, ...run.enclosing(call)]).find(reaches) ?? NONE;
  }

  // Where a moment begins.
  pointOf(moment) {
    return [this.x(this.axis.from[moment]), this.y(this.run.lane[moment])];
  }

  shows(moment) {
    if (moment === NONE) return false;
    const [x, y] = this.pointOf(moment);
    return x <= this.width && this.x(this.run.endOn(this.axis, moment)) >= this.left
      && y >= this.top && y <= this.height;
  }

  // The point that stays where it is: the selection if that is in sight, or else the middle.
  anchor() {
    if (!this.shows(this.marks.selected)) return this.middle;
    const [x, y] = this.pointOf(this.marks.selected);
    return [Math.max(x, this.left), y];
  }

  get middle() {
    return [this.left + this.room.x / 2, this.top + this.room.y / 2];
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

  // `framing` is "all" or "readable".
  reframe(framing) {
    this.framing = framing;
    this.scales.clear();
    Object.assign(this, this.fitted());
    if (framing === "readable") {
      if (this.byOrder) this.scale = Math.max(this.scale, COLUMN_WIDTHS.readable);
      this.laneHeight = Math.max(this.laneHeight, LANE_HEIGHTS.readable);
    }
    this.pan(0, 0);
  }

  resize() {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || (clientWidth === this.width && clientHeight === this.height)) return;
    const showed = this.shows(this.marks.selected);
    if (this.framing === "free") this.lookAt(this.sight);
    else this.reframe(this.framing);
    if (showed) this.reveal(this.marks.selected);
  }

  // The zoom, and what is in the middle. It holds for a window of any size.
  get sight() {
    const [x, y] = this.middle;
    return [this.valueAt(x), this.laneAt(y), this.scale, this.laneHeight];
  }

  lookAt([value, lane, scale, laneHeight]) {
    this.setZoom(scale, laneHeight);
    this.bring(value, lane, this.middle);
  }

  setZoom(scale, laneHeight) {
    const least = this.fitted();
    this.framing = "free";
    this.scale = Math.max(least.scale, Math.min(scale, 4 * COLUMN_WIDTHS.widest));
    this.laneHeight = Math.max(least.laneHeight, Math.min(laneHeight, 2 * LANE_HEIGHTS.readable));
  }

  bring(value, lane, [x, y]) {
    this.pan(x - this.x(value), (this.laneAt(y) - lane) * this.laneHeight);
  }

  // The same calls stay in sight, and the one at the anchor stays in its place.
  useTime(wanted) {
    const { run } = this;
    const axis = wanted ? run.axes.time : run.axes.order;
    if (axis === this.axis) return;
    const anchor = this.anchor();
    const calls = run.calls[Math.floor(this.laneAt(anchor[1]))] || [];
    const inSight = calls.filter((call) => this.shows(call));
    const held = this.shows(this.marks.selected) ? this.marks.selected
      : inSight[inSight.length >> 1];
    const x = held === undefined ? this.left : Math.max(this.left, this.pointOf(held)[0]);
    const span = run.endOn(axis, inSight.at(-1)) - axis.from[inSight[0]];
    const value = axis.from[held] ?? this.start / this.axis.end * axis.end;
    const scale = span > 0 ? this.room.x / span : this.scale * this.axis.end / axis.end;
    this.scales.set(this.axis, this.scale);
    this.axis = axis;
    if (this.framing === "all") {
      this.reframe("all");
      return;
    }
    this.setZoom(this.scales.get(axis) ?? scale, this.laneHeight);
    this.bring(value, this.laneAt(anchor[1]), [x, anchor[1]]);
  }

  drag(right, down) {
    this.framing = "free";
    this.pan(right, down);
  }

  pan(right, down) {
    const within = (value, most) => Math.max(0, Math.min(value, most));
    this.start = within(this.start - right / this.scale, this.axis.end - this.room.x / this.scale);
    this.scroll = within(this.scroll - down / this.laneHeight,
      this.run.lanes.length - this.room.y / this.laneHeight);
    this.redraw();
    this.listener.onMove();
  }

  // Lanes grow and shrink along, but only between all in sight and a readable height.
  zoom(factor, point = this.anchor()) {
    const [value, lane] = [this.valueAt(point[0]), this.laneAt(point[1])];
    this.scales.clear();
    this.setZoom(this.scale * factor, this.laneHeight * factor);
    this.bring(value, lane, point);
  }

  reveal(moment) {
    const [x, y] = this.pointOf(moment);
    this.pan(x < this.left || x > this.width - 60 ? this.middle[0] - x : 0,
      y < this.top + 8 || y > this.height - 8 ? this.middle[1] - y : 0);
  }

  redraw() {
    cancelAnimationFrame(this.pendingFrame);
    this.pendingFrame = requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.resize();
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
    new Painter(this).paint();
  }
}
