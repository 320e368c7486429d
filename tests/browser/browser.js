// Headless Chromium, driven through its debugging pipe. CHROMIUM names another executable.
"use strict";

const { spawn } = require("child_process");
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars",
];

const COMPLAINTS = ["Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled"];

class Browser {
  constructor() {
    this.profile = fs.mkdtempSync(path.resolve("profile-"));
    const sandbox = process.getuid() === 0 ? ["--no-sandbox"] : []; // it cannot be had as root
    this.child = spawn(process.env.CHROMIUM || "chromium",
      [...FLAGS, ...sandbox, `--user-data-dir=${this.profile}`],
      { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.exited = new Promise((resolve) => this.child.on("exit", resolve));
    this.waiting = new Map(); // by the number of a command, or the name of an event
    this.commands = 0;
    this.problems = []; // console errors, exceptions and requests for anything but the page

    let unread = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.hear(JSON.parse(message)));
    });
  }

  hear({ id, method, params, result, error }) {
    const fetches = method === "Network.requestWillBeSent" && params.request.url !== this.url
      && !/^(data|blob):/.test(params.request.url);
    const complains = COMPLAINTS.includes(method);
    if (fetches || complains || error) this.problems.push(JSON.stringify(error || params));
    const resolve = this.waiting.get(id || method);
    if (resolve) resolve(result);
  }

  next(key) {
    return new Promise((resolve) => this.waiting.set(key, resolve));
  }

  send(method, params = {}) {
    const id = ++this.commands;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.tab })}\0`);
    return this.next(id);
  }

  async start(width, height) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.tab = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
    await this.send("Emulation.setDeviceMetricsOverride",
      { width, height, deviceScaleFactor: 1, mobile: false });
  }

  async open(file) {
    this.url = pathToFileURL(file).href;
    const loaded = this.next("Page.loadEventFired");
    await this.send("Page.navigate", { url: this.url });
    await loaded;
    await this.inPage(() => true);
  }

  // Calls `action(page, ...values)` in the browser once the page has drawn, and returns its result.
  async inPage(action, ...values) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression: `opened.then(async (page) => {
        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        return (${action})(page, ...${JSON.stringify(values)});
      })`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  text(selector) {
    return this.inPage((page, css) => document.querySelector(css).textContent, selector);
  }

  async press(...keys) {
    for (const key of keys) await this.send("Input.dispatchKeyEvent", { type: "keyDown", key });
  }

  async clickAt({ x, y }) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
    }
  }

  async click(selector) {
    await this.clickAt(await this.inPage((page, css) => {
      const { x, y, width, height } = document.querySelector(css).getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, selector));
  }

  async screenshot(file) {
    await this.inPage(() => true);
    fs.writeFileSync(file, (await this.send("Page.captureScreenshot")).data, "base64");
  }

  async close() {
    this.tab = undefined;
    this.send("Browser.close");
    await this.exited;
    fs.rmSync(this.profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function withBrowser(action, width = 1400, height = 800) {
  process.exitCode = 1; // stands if the browser dies, which leaves nothing to wait for
  const browser = new Browser();
  try {
    await browser.start(width, height);
    await action(browser);
    process.exitCode = 0;
  } finally {
    await browser.close();
  }
}

module.exports = { withBrowser };
