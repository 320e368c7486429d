// Takes a picture of a report, for the manual. Usage: node screenshot.js PAGE PICTURE [KEY...]
"use strict";

const { withBrowser } = require("./browser");

const [page, picture, ...keys] = process.argv.slice(2);
withBrowser(async (browser) => {
  await browser.open(page);
  await browser.type(...keys);
  await browser.saveScreenshot(picture);
  browser.problems.forEach((problem) => console.error(problem));
});
