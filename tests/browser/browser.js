// A browser as the tests use it: Chromium, or with TEST_BROWSER=firefox, Firefox.
"use strict";

const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const Driver = require(process.env.TEST_BROWSER === "firefox" ? "./firefox" : "./chromium");

class Browser extends Driver {
  // An address that differs only in its fragment would not load the page again.
  async open(file, fragment = "") {
    this.loads = (this.loads || 0) + 1;
    await this.load(`${pathToFileURL(file).href}?${this.loads}${fragment}`);
    await this.inPage(() => true);
  }

  // Calls `action(page, ...values)` in the browser once the page has drawn, and returns its result.
  async inPage(action, ...values) {
    return JSON.parse(await this.evaluate(`(async () => {
      const page = await window.opened?.catch(() => null);
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      return JSON.stringify(await (${action})(page, ...${JSON.stringify(values)}) ?? null);
    })()`));
  }

  texts(selector) {
    return this.inPage((page, css) =>
      [...document.querySelectorAll(css)].map((node) => node.textContent), selector);
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  async type(...keys) {
    for (const key of keys) await this.press(key);
  }

  async click(selector) {
    await this.clickAt(await this.inPage((page, css) => {
      document.querySelector(css).scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = document.querySelector(css).getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, selector));
  }

  async saveScreenshot(file) {
    await this.inPage(() => true);
    fs.writeFileSync(file, await this.screenshot(), "base64");
  }
}

async function withBrowser(action) {
  process.exitCode = 1; // stands if the browser dies, which leaves nothing to wait for
  const profile = fs.mkdtempSync(path.resolve("profile-"));
  const browser = new Browser(profile);
  try {
    await browser.start();
    await browser.resize(1400, 800);
    await action(browser);
    process.exitCode = 0;
  } finally {
    await browser.close();
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

module.exports = { withBrowser };
