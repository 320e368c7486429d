// Keeps the finding, step, selection and zoom in the address, and goes where an address says.
// Numbers count from 1, as on the page. Whatever does not fit the report is ignored.
/* exported Address */
"use strict";

const WRITE_DELAY_MS = 100; // browsers limit how often an address may change

class Address {
  constructor(page) {
    this.page = page;
    addEventListener("hashchange", () => this.follow());
  }

  update() {
    this.timer = this.timer || setTimeout(() => this.write(), WRITE_DELAY_MS);
  }

  write() {
    const { page } = this;
    const { view } = page;
    this.timer = null;
    const fields = { finding: page.finding + 1, location: page.location + 1 };
    if (view) {
      Object.assign(fields, {
        run: page.runs.indexOf(view.run) + 1,
        step: view.step + 1,
        selected: view.marks.selected + 1,
        axis: view.byOrder ? "" : "time",
        picture: page.picture,
      });
    }
    page.views.forEach(({ framing, sight }, index) => {
      fields[`zoom${index + 1}`] = framing === "free"
        ? sight.map((number) => Number(number.toPrecision(12))).join("_") : framing;
    });
    const filled = Object.entries(fields).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(filled)}`);
  }

  follow() {
    const { page } = this;
    const fields = new URLSearchParams(location.hash.slice(1));
    const index = (name, count) => {
      const number = Number(fields.get(name));
      return Number.isInteger(number) && number >= 1 && number <= count ? number - 1 : undefined;
    };
    const finding = index("finding", page.findings.length);
    if (finding !== undefined) {
      page.chooseFinding(finding, index("location", page.findings[finding].locations.length));
    }
    const view = page.views.find(({ run }) => run === page.runs[index("run", Infinity)]);
    if (!view) return;
    const step = index("step", view.run.length) ?? view.run.length - 1;
    const selected = index("selected", view.run.length) ?? step;
    if (view !== page.view || selected !== view.marks.selected || step !== view.step) {
      page.select(view, selected, step);
    }
    page.useTime(fields.get("axis") === "time");
    if (fields.has("picture")) page.showPicture(fields.get("picture"));
    page.views.forEach((each, position) => this.zoom(each, fields.get(`zoom${position + 1}`)));
  }

  zoom(view, words) {
    const sight = (words || "").split("_").map(Number);
    if (sight.length === 4 && sight.every(Number.isFinite)) {
      view.lookAt(sight);
    } else {
      view.reframe(words === "all" ? "all" : "readable");
      view.reveal(Math.max(view.marks.selected, 0));
    }
  }
}
