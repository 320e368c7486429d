// Headless Chromium, driven through its debugging pipe. CHROMIUM names another executable.
"use strict";

const { spawn } = require("child_process");

const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars",
  "--disable-features=BackForwardCache,RenderDocument", "--renderer-process-limit=1",
];

const COMPLAINTS = ["Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled"];

class Chromium {
  constructor(profile) {
    const sandbox = process.getuid() === 0 ? ["--no-sandbox"] : []; // it cannot be had as root
    this.child = spawn(process.env.CHROMIUM || "chromium",
      [...FLAGS, ...sandbox, `--user-data-dir=${profile}`],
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
    const fetches = method === "Network.requestWillBeSent"
      && !/^(data:|blob:|file:.*\.html)/.test(params.request.url);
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

  async start() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.tab = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride",
      { width, height, deviceScaleFactor: 1, mobile: false });
  }

  async load(url) {
    const loaded = this.next("Page.loadEventFired");
    await this.send("Page.navigate", { url });
    await loaded;
  }

  // The expression gives a promise of a string.
  async evaluate(expression) {
    const { result, exceptionDetails } =
      await this.send("Runtime.evaluate", { expression, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  press(key) {
    const text = key.length === 1 ? key : undefined;
    return this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text });
  }

  async clickAt({ x, y }) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
    }
  }

  async screenshot() {
    return (await this.send("Page.captureScreenshot", { captureBeyondViewport: true })).data;
  }

  close() {
    this.tab = undefined;
    this.send("Browser.close");
    return this.exited;
  }
}

module.exports = Chromium;
