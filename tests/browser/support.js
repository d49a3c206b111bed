// Opens notebooks in Chromium from file://, and gives each test file one browser.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";

export const LAPTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const THEMES = ["light", "rust", "coal", "navy", "ayu"];

let browser;

afterEach(() => Promise.all(browser?.contexts().map((context) => context.close()) ?? []));
after(() => browser?.close());

function launch() {
  const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const found = ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  if (!executablePath) throw new Error("no Chromium on PATH; set CHROMIUM to its path");
  return chromium.launch({ executablePath });
}

/** A page, and a list that fills with its console errors and its requests to any network. */
export async function open(url, { theme, ...options } = {}) {
  browser ??= await launch();
  const context = await browser.newContext({ ...LAPTOP, ...options });
  if (theme) await context.addInitScript((name) => localStorage.setItem("mdbook-theme", name), theme);
  // The print page would open the browser's dialogue.
  await context.addInitScript(() => (window.print = () => {}));
  const page = await context.newPage();
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("requestfailed", (request) => faults.push(`failed: ${request.url()}`));
  await context.route(/^https?:/, (route) => route.abort());
  await page.goto(url);
  if (options.javaScriptEnabled !== false) await settled(page);
  return { page, faults };
}

/** Waits for the fonts, and for what the page does when its layout changes. */
export function settled(page) {
  return page.evaluate(async () => {
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame += 1) await new Promise(requestAnimationFrame);
  });
}
