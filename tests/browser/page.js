// Uses the pages that tests/commands/html-page.sh has written into the current folder.
"use strict";

const assert = require("assert/strict");
const { withBrowser } = require("./browser");

const blamedCalls = (page) => page.view.marks.blamed.map((call) => page.view.run.describe(call));
const all = (page, css) => [...document.querySelectorAll(css)].map((node) => node.textContent);

// Where a call's bar is on the screen.
function placeOfCall({ view }, lane, position) {
  const { x, y } = view.canvas.getBoundingClientRect();
  const call = view.run.calls[lane][position];
  return { x: x + view.x(view.axis.from[call]) + 10, y: y + view.y(lane) };
}

const tests = {
  async deadlock(browser) {
    assert.match(await browser.text("#outcome"), /^1 error/);
    assert.match(await browser.text("#source .current"), /MPI_Send\(out/);
    assert.deepEqual(await browser.inPage(all, "#picture .node.cause"),
      ["rank 0in Send", "rank 1in Send"]);
    assert.match(await browser.text("#picture .node:not(.cause)"), /2 other ranksin Barrier/);

    assert.match(await browser.text(".finding .callers"), /^from swap.c:19, in main\(\)$/);
    await browser.click(".finding .callers button");
    assert.match(await browser.text("#source .current"), /exchange\(out/);

    await browser.click(".finding > div > button:nth-of-type(2)");
    assert.match(await browser.text("#event"), /^rank 2: MPI_Barrier \(never returns\)/);
    assert.match(await browser.text("#source .current"), /MPI_Barrier/);

    await browser.clickAt(await browser.inPage(placeOfCall, 1, 0));
    assert.match(await browser.text("#event"), /^rank 1: MPI_Send to rank 0, tag 7, 2048 bytes/);
    await browser.press("ArrowUp");
    assert.match(await browser.text("#event"), /^rank 0: MPI_Send/);

    await browser.click("#show-matrix");
    assert.equal(await browser.text("#picture p"), "2 messages, 4,096 bytes");

    const background = () => getComputedStyle(document.body).backgroundColor;
    const before = await browser.inPage(background);
    await browser.press("t");
    assert.notEqual(await browser.inPage(background), before);
  },

  async hidden(browser) {
    assert.deepEqual(await browser.inPage(all, "#picture .node"),
      ["rank 0in Send", "rank 1in Send", "2 other ranksin Barrier"]);
    assert.match(await browser.text("#picture p"), /A waits for B/);
  },

  async unhidden(browser) {
    assert.equal((await browser.inPage(all, ".timeline h2")).length, 2);
    assert.match(await browser.text("#event"), /MPI_Send.*never returns/);
  },

  async race(browser) {
    assert.deepEqual(await browser.inPage(all, ".timeline h2"),
      ["A schedule that fails", "A schedule that passes"]);
    assert.match(await browser.text("#event"), /^rank 0: MPI_Recv from any rank/);
    assert.match(await browser.text("#candidates"), /message of rank 2.*taken that ofrank 1$/);
    await browser.press("s");
    assert.match(await browser.text("#candidates"), /message of rank 1.*taken that ofrank 2$/);
  },

  // Rank 2 sends only once rank 0's first wildcard has matched.
  async story(browser) {
    await browser.press("Home");
    const seen = { messages: "", receives: "", requests: "", attributes: "", connections: "" };
    const candidates = new Set();
    for (let left = await browser.inPage((page) => page.view.run.length); left > 0; left--) {
      const [texts, words] = await browser.inPage((page, ids) => {
        const shown = ids.map((id) => document.querySelector(`#${id} ul`).textContent);
        const wildcard = document.getElementById("candidates").textContent;
        page.goTo(page.view.step + 1);
        return [shown, wildcard];
      }, Object.keys(seen));
      Object.keys(seen).forEach((id, index) => { seen[id] += texts[index]; });
      candidates.add(words);
    }
    assert.match(seen.messages, /rank 1: MPI_Isend to rank 0, tag 5/);
    assert.match(seen.receives, /rank 0: MPI_Recv from any rank/);
    assert.match(seen.requests, /MPI_Isend/);
    assert.match(seen.attributes, /an attribute on MPI_COMM_SELF/);
    assert.match(seen.connections, /jobs 0 and 1/);
    assert.deepEqual([...candidates].filter(Boolean), [1, 2].map((rank) =>
      `It took the message of rank ${rank}. No other could have come first.`));
    assert.deepEqual(await browser.inPage(all, "#messages li, #requests li, #attributes li"), []);

    await browser.press("Home", "ArrowRight", "ArrowRight", "ArrowLeft");
    assert.match(await browser.text("#position"), /^step 2 of/);
  },

  async markup(browser) {
    await browser.click(".finding:nth-child(2) > button");
    assert.match(await browser.text(".finding.chosen"), /<i>a&b.c/);
    assert.match(await browser.text("#source"), /<\/script><img src=x>/);
    assert.match((await browser.inPage(blamedCalls)).join(), /MPI_Comm_dup|MPI_Send/);
    assert.match(await browser.inPage((page) => page.data.texts.join()), /has printed "<\/script>/);
    await browser.press("End");
    assert.match(await browser.text("#objects"), /MPI_Comm "<img src=x>/);
    assert.deepEqual(await browser.inPage(all, "img, i"), []);
  },

  async large(browser) {
    assert.match(await browser.text(".timeline h2"), /too long to show whole/);
    assert.match(await browser.text(".finding.chosen"), /communicator-not-freed/);
    assert.match((await browser.inPage(blamedCalls))[0], /MPI_Comm_dup/);
    await browser.press("0", "v", "0", "+", "v");
    assert.equal(await browser.inPage((page) => page.view.run.gaps.length), 1);
  },

  async failure(browser) {
    assert.match(await browser.text("#remarks"), /cannot run missing.c/);
  },
};

withBrowser(async (browser) => {
  for (const [name, test] of Object.entries(tests)) {
    await browser.open(`${name}.html`);
    await test(browser);
    assert.deepEqual(browser.problems, []);
  }
});
