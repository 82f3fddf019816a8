// Fails unless a site shows values in a browser, and its program answers a move.
// Usage: node web/tests/opens.js SITE

import { host, launch } from "./harness.js";

const [server, browser] = await Promise.all([host(process.argv[2]), launch()]);
try {
  const page = await browser.newPage();
  await page.goto(server.address);
  await page.waitForSelector("#board .chip");
  await page.goto(`${server.address}?play=black`);
  await page.waitForSelector("#verdict >> text=Your turn");
} finally {
  await browser.close();
  server.stop();
}
