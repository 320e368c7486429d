// Headless Firefox, driven through WebDriver BiDi on loopback, with the methods of chromium.js.
// FIREFOX names another executable. It needs Node 22, or Node 20 with --experimental-websocket.
"use strict";

const { spawn } = require("child_process");
const fs = require("fs");

// Nothing but the page is loaded.
const PREFERENCES = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.update.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
};

const KEYS = {
  Enter: "\uE006", Escape: "\uE00C", End: "\uE010", Home: "\uE011",
  ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015",
};

class Firefox {
  constructor(profile) {
    fs.writeFileSync(`${profile}/user.js`, Object.entries(PREFERENCES)
      .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(""));
    this.child = spawn(process.env.FIREFOX || "firefox-esr",
      ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"], {
        stdio: ["ignore", "ignore", "pipe"],
        env: { ...process.env, HOME: profile, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      });
    this.exited = new Promise((resolve) => this.child.on("exit", resolve));
    this.waiting = new Map();
    this.commands = 0;
    this.problems = [];
  }

  hear({ id, type, params, result, message }) {
    if (type !== "success") this.problems.push(message || JSON.stringify(params));
    this.waiting.get(id)?.(result);
  }

  send(method, params = {}) {
    const id = ++this.commands;
    this.socket.send(JSON.stringify({ id, method, params: { context: this.tab, ...params } }));
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  async start() {
    let printed = "";
    const address = await new Promise((resolve) => this.child.stderr.on("data", (text) => {
      printed += text;
      const found = /listening on (ws:\S+)\n/.exec(printed);
      if (found) resolve(found[1]);
    }));
    this.socket = new WebSocket(`${address}/session`);
    this.socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
    await new Promise((resolve) => { this.socket.onopen = resolve; });
    await this.send("session.new", { capabilities: {} });
    this.tab = (await this.send("browsingContext.create", { type: "tab" })).context;
    await this.send("session.subscribe", { events: ["log.entryAdded"], contexts: [this.tab] });
  }

  resize(width, height) {
    return this.send("browsingContext.setViewport", { viewport: { width, height } });
  }

  load(url) {
    return this.send("browsingContext.navigate", { url, wait: "complete" });
  }

  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("script.evaluate",
      { expression, awaitPromise: true, target: { context: this.tab } });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result.value;
  }

  perform(type, actions) {
    return this.send("input.performActions", { actions: [{ type, id: type, actions }] });
  }

  press(key) {
    return this.perform("key",
      ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] || key })));
  }

  clickAt({ x, y }) {
    return this.perform("pointer", [{ type: "pointerMove", x: Math.round(x), y: Math.round(y) },
      { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]);
  }

  async screenshot() {
    return (await this.send("browsingContext.captureScreenshot", { origin: "document" })).data;
  }

  close() {
    this.child.kill();
    return this.exited;
  }
}

module.exports = Firefox;
