// Uses the pages that tests/commands/html-page.sh has written into the current folder.
// Usage: node page.js [PAGE...]. With SCREENSHOTS=FOLDER, it leaves pictures there.
/* global Painter */
"use strict";

const assert = require("assert/strict");
const { withBrowser } = require("./browser");

const SIZES = [[390, 800], [1920, 1080], [1280, 800]];

// These run in the page.

const marked = ({ views: [{ run, marks }] }, which) =>
  marks[which].map((call) => run.describe(call));

// Where a lane's first call with these words is on the screen.
function placeOfCall({ view }, lane, words) {
  const call = view.run.calls[lane].find((each) => view.run.describe(each).includes(words));
  view.reveal(call);
  view.canvas.scrollIntoView({ block: "nearest" });
  const { x, y } = view.canvas.getBoundingClientRect();
  return { x: x + view.pointOf(call)[0] + 10, y: y + view.y(lane) };
}

function placeOfSelection({ view }) {
  const { selected } = view.marks;
  const point = view.pointOf(selected).map(Math.round);
  const zoom = [view.scale, view.laneHeight].map((each) => each.toPrecision(6));
  return { point, zoom, selected, step: view.step, inSight: view.shows(selected) };
}

// The arrows and the opacity of the bars that the next painting draws.
function painted({ view }) {
  const painter = new Painter(view);
  const result = { arrows: [], opacity: {} };
  const { paintCall } = painter;
  const laneAt = ([, y]) => Math.floor(view.laneAt(y));
  painter.line = (from, to) => result.arrows.push(`${laneAt(from)}>${laneAt(to)}`);
  painter.paintCall = (call, next) => {
    paintCall.call(painter, call, next);
    result.opacity[view.run.describe(call)] = painter.pen.globalAlpha;
  };
  painter.paint();
  view.redraw();
  return result;
}

function offScreen() {
  return [...document.querySelectorAll("#outcome, nav > *, .timeline, #panels section, aside")]
    .filter((node) => !node.hidden && !node.closest(".without-run main"))
    .filter((node) => {
      const { left, right, width } = node.getBoundingClientRect();
      return left < 0 || right > innerWidth + 1 || width === 0;
    }).map((node) => node.id || node.tagName);
}

async function addressOf(page) {
  while (page.address.timer) await new Promise((later) => setTimeout(later, 20));
  return location.hash;
}

// These run here.

async function choose(browser, rule) {
  const position = (await browser.texts(".finding > button b")).findIndex((each) =>
    each.endsWith(`: ${rule}`));
  assert.notEqual(position, -1, `no ${rule}`);
  await browser.click(`.finding:nth-child(${position + 1}) > button`);
}

const search = (browser, words) => browser.type("/", ...words, "Enter", "Escape");

async function clickCall(browser, lane, words) {
  await browser.clickAt(await browser.inPage(placeOfCall, lane, words));
}

async function atEachSize(browser, action) {
  for (const [width, height] of SIZES) {
    await browser.resize(width, height);
    assert.deepEqual(await browser.inPage(offScreen), []);
    await action(width);
    await photograph(browser, width);
  }
}

async function photograph(browser, suffix) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await browser.saveScreenshot(`${folder}/${browser.name}-${suffix}.png`);
}

const tests = {
  async deadlock(browser) {
    assert.match(await browser.text("#outcome"), /^1 error/);
    assert.match(await browser.text("#source .current"), /MPI_Send\(out/);
    assert.deepEqual(await browser.texts("#picture .node"),
      ["rank 0 in Send", "rank 1 in Send", "2 other ranks in Barrier"]);

    for (const stack of [".finding .callers", "#stack"]) {
      assert.match(await browser.text(stack), /^from swap.c:19, in main\(\)$/);
      await browser.click(`${stack} button`);
      assert.match(await browser.text("#source .current"), /exchange\(out/);
    }

    await browser.click(".finding > div > button:nth-of-type(2)");
    assert.match(await browser.text("#event"), /^rank 2: MPI_Barrier \(never returns\)/);
    assert.match(await browser.text("#source .current"), /MPI_Barrier/);

    await clickCall(browser, 1, "MPI_Send");
    assert.match(await browser.text("#event"), /^rank 1: MPI_Send to rank 0, tag 7, 2048 bytes/);
    await browser.click("#source .current");
    await browser.type("ArrowUp");
    assert.match(await browser.text("#event"), /^rank 0: MPI_Send/);

    await browser.click("#show-matrix");
    assert.equal(await browser.text("#picture p"), "2 messages, 4,096 bytes");

    const background = () => getComputedStyle(document.body).backgroundColor;
    const before = await browser.inPage(background);
    await browser.type("t");
    assert.notEqual(await browser.inPage(background), before);
  },

  // Seven ranks in a ring, whose deadlock buffering has hidden.
  async ring(browser) {
    assert.deepEqual(await browser.texts(".timeline h2"),
      ["A schedule that fails", "A schedule that passes"]);
    assert.equal((await browser.inPage(marked, "blamed"))
      .filter((call) => /tag 1.*never returns/.test(call)).length, 7);
    await atEachSize(browser, async () => {
      const heights = await browser.inPage(() => [...document.querySelectorAll(".node text")]
        .map((node) => node.getBoundingClientRect().height));
      assert.equal(heights.filter((height) => height >= 12).length, 7);
    });
  },

  async race(browser) {
    await atEachSize(browser, async () => {
      assert.equal(await browser.text(".active h2"), "A schedule that fails");
      assert.match(await browser.text("#event"), /^rank 0: MPI_Recv from any rank.*up to 4 bytes/);
      assert.match(await browser.text("#candidates"), /message of rank 2.*taken that ofrank 1$/);
      assert.notDeepEqual(await browser.texts("#picture .node"), []);
      await browser.type("s");
      assert.equal(await browser.text(".active h2"), "A schedule that passes");
      assert.match(await browser.text("#candidates"), /message of rank 1.*taken that ofrank 2$/);
      assert.equal(await browser.text("#picture"), "This schedule does not hang.");
      await browser.click(".timeline h2");
    });

    await browser.type("s");
    await clickCall(browser, 0, "MPI_Recv");
    const { opacity } = await browser.inPage(painted);
    assert.ok(opacity["rank 2: MPI_Barrier"] < 1);
    assert.equal(opacity["rank 2: MPI_Send to rank 0, tag 0, 4 bytes"], 1);
    assert.equal(opacity["rank 1: MPI_Send to rank 0, tag 0, 4 bytes"], 1);
  },

  // Each first sender leads to a fault of its own.
  async several(browser) {
    for (const [rule, sender] of [["invalid-tag", 2], ["negative-count", 3]]) {
      await choose(browser, rule);
      assert.equal(await browser.text(".active h2"), "A schedule that fails");
      assert.deepEqual(await browser.inPage(marked, "blamed"), ["rank 0: MPI_Send"]);
      await clickCall(browser, 0, "MPI_Recv");
      assert.match(await browser.text("#candidates"), RegExp(`took the message of rank ${sender}`));
    }
  },

  async loops(browser) {
    const blamed = async (rule) => {
      await choose(browser, rule);
      return (await browser.inPage(marked, "blamed")).join("; ");
    };
    assert.equal(await blamed("request-not-completed"),
      "rank 0: MPI_Isend to rank 1, tag 1, 4 bytes");
    assert.equal(await blamed("buffer-changed").then((calls) => calls.split("; ")[0]),
      "rank 0: MPI_Isend to rank 1, tag 3, 4 bytes");
    assert.equal(await blamed("message-truncated"),
      "rank 1: MPI_Irecv from rank 0, tag 12, up to 4 bytes; "
      + "rank 0: MPI_Send to rank 1, tag 12, 8 bytes");
    assert.equal(await blamed("communicator-not-freed"),
      "rank 0: MPI_Comm_dup; rank 1: MPI_Comm_dup");
    assert.equal(await browser.inPage(({ view: { run, marks } }) =>
      run.calls[0].filter((call) => run.site[call] === run.site[marks.selected])
        .indexOf(marks.selected)), 1);

    // Nothing tells which MPI_Type_free of the loop freed the handle.
    assert.equal(await blamed("freed-handle"), "rank 0: MPI_Type_commit");
    assert.deepEqual(await browser.inPage(marked, "suspected"),
      Array(3).fill("rank 0: MPI_Type_free"));
    await browser.click(".chosen > div > button:nth-of-type(2)");
    assert.match(await browser.text("#doubt"), /does not tell which call.*3 calls/);

    await browser.resize(1280, 300);
    await browser.inPage((page) => {
      document.querySelector("aside").style.height = "120px";
      page.chooseFinding(0);
    });
    await browser.type("n", "n", "n", "n");
    assert.ok(await browser.inPage(() => {
      const [card, list] = [".chosen b", "aside"]
        .map((css) => document.querySelector(css).getBoundingClientRect());
      return card.top >= list.top && card.bottom <= list.bottom;
    }));
    await browser.resize(1280, 800);
  },

  async callback(browser) {
    assert.match(await browser.text("#remarks"), /No findings. Checked: lifecycle/);
    await search(browser, "Barrier");
    assert.match(await browser.text("#related"),
      /^inside rank 0: delete callback.*inside rank 0: MPI_Finalize$/);
    assert.match(await browser.text("#blocked"), /MPI_Finalize.*delete callback.*MPI_Barrier/);
    await clickCall(browser, 1, "delete callback");
    assert.match(await browser.text("#event"), /^rank 1: delete callback/);
    assert.match(await browser.text("#blocked"), /rank 1: MPI_Finalize/);
    assert.ok(await browser.inPage(({ view: { run, marks: { selected } } }) =>
      run.column[run.outer[selected]] < run.column[selected]
      && run.endColumn[selected] < run.endColumn[run.outer[selected]]));

    await search(browser, "Comm_dup");
    assert.match(await browser.text("#event"), /^rank 0: MPI_Comm_dup/);
    assert.doesNotMatch(await browser.text("#objects"), /MPI_Comm,/);
    await search(browser, "MPI_Comm, made");
    assert.match(await browser.text("#objects"), /MPI_Comm, made by MPI_Comm_dup/);
    assert.doesNotMatch(await browser.text("#blocked"), /rank 0: MPI_Comm_dup/);
  },

  async window(browser) {
    assert.deepEqual(await browser.inPage(marked, "blamed"), ["rank 0: MPI_Win_flush"]);
    assert.match(await browser.text("#event"), /^rank 0: MPI_Win_flush/);
    await browser.type("0");
    const { arrows, opacity } = await browser.inPage(painted);
    assert.deepEqual(arrows, ["0>1", "1>0"]);
    assert.match(Object.keys(opacity).join(),
      /MPI_Put to rank 1, 8 bytes.*MPI_Get from rank 1, 4 bytes.*MPI_Win_unlock/);
  },

  async threads(browser) {
    await search(browser, "from any rank");
    assert.match(await browser.text("#candidates"), /shows no other.*threads could run/);

    // Rank 1 joins its two senders before it finalises.
    const [main, ...senders] = await browser.inPage(({ view: { run } }) =>
      run.calls.filter((_, lane) => run.lanes[lane].rank === 1).map((calls) => calls.map((call) =>
        ({ words: run.describe(call), from: run.column[call], to: run.endColumn[call] }))));
    assert.deepEqual(senders.flat().map(({ words }) => words),
      [1, 2].map((thread) => `rank 1, thread ${thread}: MPI_Send to rank 0, tag 0, 4 bytes`));
    assert.ok(senders.flat().every(({ to }) => to <= main.at(-1).from));
  },

  async timed(browser) {
    await search(browser, "from any rank");
    assert.match(await browser.text("#candidates"), /shows no other.*what a clock shows/);
  },

  // Rank 2 sends only once rank 0's first wildcard has matched.
  async story(browser) {
    const seen = await browser.inPage((page, ids) => {
      const texts = Object.fromEntries(ids.map((id) => [id, []]));
      for (let step = 0; step < page.view.run.length; step++) {
        page.goTo(step);
        ids.forEach((id) => texts[id].push(document.getElementById(id).textContent));
      }
      return texts;
    }, ["messages", "receives", "requests", "attributes", "connections", "candidates"]);
    assert.match(seen.messages.join(), /rank 1: MPI_Isend to rank 0, tag 5/);
    assert.match(seen.receives.join(), /rank 0: MPI_Recv from any rank/);
    assert.match(seen.requests.join(), /MPI_Isend/);
    assert.match(seen.attributes.join(), /an attribute on MPI_COMM_SELF/);
    assert.match(seen.connections.join(), /jobs 0 and 1/);
    assert.deepEqual([...new Set(seen.candidates)].filter(Boolean), [1, 2].map((rank) =>
      `It took the message of rank ${rank}. No other could have come first.`));
    assert.deepEqual(await browser.texts("#messages li, #requests li, #blocked li"), []);

    await browser.type("Home", "ArrowRight", "ArrowRight", "ArrowLeft");
    assert.equal(await browser.text("#state-title"), "After step 2");
  },

  // A ring of 256 ranks.
  async wide(browser) {
    const place = () => browser.inPage(placeOfSelection);
    await browser.type("ArrowRight");
    assert.equal(await browser.text("#state-title"), "After step 2");
    const crowded = await browser.inPage(({ view: { run } }) =>
      `${Math.max(...run.calls.map((calls) => calls.at(-1)))}`);
    await browser.type("g", ...crowded, "Enter");
    assert.equal(await browser.text("#state-title"), `After step ${crowded}`);
    assert.equal((await browser.texts("#blocked li")).length, 13);
    await browser.click("#blocked .more button");
    assert.ok((await browser.texts("#blocked li")).length > 40);

    await search(browser, "ring.c:14");
    assert.match(await browser.text("#source .current"), /MPI_Recv/);
    assert.match(await browser.text("#found"), /of 1536$/);
    await browser.type("r", ..."200", "Enter", "0");
    assert.match(await browser.text("#event"), /^rank 200:/);
    const fitted = await place();
    await browser.type("+", "+", "+", "+", "+", "+");
    const zoomed = await place();
    assert.deepEqual(zoomed.point, fitted.point);
    assert.ok(zoomed.zoom[1] > 10 * fitted.zoom[1]);

    await browser.type("v");
    const byTime = await place();
    assert.ok(byTime.inSight);
    assert.equal(byTime.zoom[1], zoomed.zoom[1]);
    await browser.type("v");
    assert.deepEqual((await place()).zoom, zoomed.zoom);

    await browser.type("v");
    await browser.open("wide.html", await browser.inPage(addressOf));
    assert.deepEqual(await place(), byTime);
    await browser.type("v");
    await atEachSize(browser, async () => assert.ok((await place()).inSight));
    await browser.type("0");
    await browser.resize(800, 600);
    assert.deepEqual(await browser.inPage(({ view }) =>
      [Math.round(view.x(view.axis.end)) <= innerWidth, view.visibleLanes()]), [true, [0, 256]]);
    await browser.resize(1280, 800);
  },

  async markup(browser) {
    await browser.click(".finding:nth-child(2) > button");
    const chosen = await browser.text(".finding.chosen");
    await browser.open("markup.html", await browser.inPage(addressOf));
    assert.equal(await browser.text(".finding.chosen"), chosen);
    assert.match(chosen, /<i>a&b.c/);
    assert.match(await browser.text("#source"), /<\/script><img src=x>/);
    assert.match((await browser.inPage(marked, "blamed")).join(), /MPI_Comm_dup|MPI_Send/);
    assert.match(await browser.inPage((page) => page.data.texts.join()), /has printed "<\/script>/);
    await browser.type("End");
    assert.match(await browser.text("#objects"), /MPI_Comm "<img src=x>/);
    assert.deepEqual(await browser.texts("img, i"), []);

    await browser.open("markup.html", "#finding=9&run=1&step=-1&selected=x&zoom1=0_0_0_0");
    assert.ok((await browser.inPage(placeOfSelection)).zoom.every((each) => each > 0));
  },

  async large(browser) {
    assert.match(await browser.text(".timeline h2"), /too long to show whole/);
    assert.match(await browser.text(".finding.chosen"), /communicator-not-freed/);
    assert.deepEqual(await browser.inPage(marked, "blamed"), ["rank 0: MPI_Comm_dup"]);
    await browser.type("0", "v", "0", "+", "v");
    assert.equal(await browser.inPage((page) => page.view.run.gaps.length), 1);
  },

  async uncompiled(browser) {
    assert.equal(await browser.text("#outcome"), "not checked");
    assert.match(await browser.text("#remarks"), /broken.c/);
    assert.doesNotMatch(await browser.text("#remarks"), /No findings|Checked/);
  },

  async idle(browser) {
    assert.equal(await browser.text("#outcome"), "not checked");
    assert.match(await browser.text("#remarks"), /never called/);
    assert.doesNotMatch(await browser.text("#remarks"), /No findings|Checked/);
  },

  async cut(browser) {
    assert.match(await browser.inPage(() => document.body.innerText), /^This report is cut off/);
  },
};

withBrowser(async (browser) => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(tests);
  await browser.resize(1280, 800);
  for (browser.name of names) {
    await browser.open(`${browser.name}.html`);
    await tests[browser.name](browser);
    await photograph(browser, "end");
    assert.deepEqual(browser.problems, []);
  }
});
