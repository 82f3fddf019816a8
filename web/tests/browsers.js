// The system's own Chromium, Firefox and WebKit, through WebDriver. Playwright, which the other tests
// use for its finer control, drives only its own builds of the last two.

import { spawn } from "node:child_process";
import { Builder } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";
import firefox from "selenium-webdriver/firefox.js";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { chromiumPath, program } from "./harness.js";

const quitting = (driver) => ({ driver, stop: () => driver.quit() });

export const BROWSERS = {
  async Chromium() {
    const flags = ["--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
    const options = new chrome.Options().setBinaryPath(chromiumPath()).addArguments(...flags, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []));
    return quitting(chrome.Driver.createSession(options, new chrome.ServiceBuilder(program("CHROMEDRIVER", "chromedriver")).build()));
  },
  async Firefox() {
    const options = new firefox.Options().setBinary(program("FIREFOX", "firefox-esr", "firefox")).addArguments("-headless");
    return quitting(firefox.Driver.createSession(options, new firefox.ServiceBuilder(program("GECKODRIVER", "geckodriver")).build()));
  },
  async WebKit() {
    // It has no headless mode, so it gets a screen of its own.
    const [port, path] = [await findFreePort(), program("WEBKITWEBDRIVER", "WebKitWebDriver")];
    const server = spawn(program("XVFB_RUN", "xvfb-run"), ["-a", path, `--port=${port}`], { stdio: "ignore", detached: true });
    const address = `http://127.0.0.1:${port}`;
    await waitForServer(address, 60_000);
    const driver = await new Builder().usingServer(address).withCapabilities({ browserName: "MiniBrowser" }).build();
    return { driver, stop: () => driver.quit().finally(() => process.kill(-server.pid)) };
  },
};
