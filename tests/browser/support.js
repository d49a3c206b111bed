// Opens notebooks from file://, in the browser that TEST_BROWSER names. Each test file gets one browser.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import puppeteer from "puppeteer-core";

export const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844, hasTouch: true, isMobile: true };
export const THEMES = ["light", "rust", "coal", "navy", "ayu"];

const BROWSERS = {
  chromium: {
    programs: ["chromium", "chromium-browser", "google-chrome"],
    // Chromium's sandbox refuses to run as root.
    options: { browser: "chrome", args: ["--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] },
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    // Scroll bars take no room, as on a phone.
    options: { browser: "firefox", extraPrefsFirefox: { "ui.useOverlayScrollbars": 1 } },
  },
};
const NAME = process.env.TEST_BROWSER ?? "chromium";

/** The options of a test that needs paper or a coarse pointer, which only Chromium can emulate. */
export const EMULATED = { skip: NAME !== "chromium" && `${NAME} can't emulate this` };

const PATIENCE = 120_000;
let browser;
const contexts = [];

afterEach(() => Promise.all(contexts.splice(0).map((context) => context.close())));
after(() => browser?.close());

function launch() {
  if (!Object.hasOwn(BROWSERS, NAME)) throw new Error(`TEST_BROWSER is ${NAME}; choose chromium or firefox`);
  const { programs, options } = BROWSERS[NAME];
  const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const variable = NAME.toUpperCase();
  const executablePath = process.env[variable] ?? programs.flatMap(onPath).find(existsSync);
  if (!executablePath) throw new Error(`no ${NAME} on PATH; set ${variable} to its path`);
  return puppeteer.launch({ ...options, executablePath, timeout: PATIENCE });
}

/** A page, and a list that fills with its console errors and its requests to any network. */
export async function open(url, { device = LAPTOP, theme } = {}) {
  browser ??= await launch();
  const context = await browser.createBrowserContext();
  contexts.push(context);
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  await page.setViewport(device);
  await page.evaluateOnNewDocument((theme) => {
    if (theme && location.protocol === "file:") localStorage.setItem("mdbook-theme", theme);
    // The print page would open the browser's dialogue.
    window.print = () => {};
  }, theme);
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^https?:/.test(request.url()) && faults.push(`asks for ${request.url()}`));
  if (url) await visit(page, url);
  return { page, faults };
}

export async function visit(page, url) {
  await page.goto(url);
  await settled(page);
}

/** A copy of a page on which no script runs, since Firefox's driver can't turn them off. */
export function withoutScripts(url) {
  const copy = url.replace(/\.html$/, "-without-scripts.html");
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'none'">`;
  writeFileSync(new URL(copy), readFileSync(new URL(url), "utf8").replace("<head>", `<head>${policy}`));
  return copy;
}

/** Waits for the fonts, and for what the page does when its layout changes. */
export function settled(page) {
  return page.evaluate(async () => {
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame += 1) await new Promise(requestAnimationFrame);
  });
}

/** The text of each visible match. `within` is a page or an element. */
export function texts(within, selector, property = "innerText") {
  return within.$$eval(selector, (all, property) => all.filter((each) => each.checkVisibility()).map((each) => each[property]), property);
}

/** The first visible match that has `text`, scrolled to the middle of the screen. */
export async function find(within, selector, text = "") {
  for (const element of await within.$$(selector)) {
    const isIt = await element.evaluate((element, text) => {
      if (!element.getBoundingClientRect().width || !element.textContent.includes(text)) return false;
      element.scrollIntoView({ block: "center", inline: "center" });
      return true;
    }, text);
    if (isIt) return element;
  }
  throw new Error(`no visible ${selector} with "${text}"`);
}

/** Taps or hovers at an element's centre, or so many pixels right of and below it. */
export async function aim(page, how, selector, [right, down] = [0, 0]) {
  const element = await find(page, selector);
  await settled(page);
  const box = await element.evaluate((element) => element.getClientRects()[0].toJSON());
  const place = [box.x + box.width / 2 + right, box.y + box.height / 2 + down].map(Math.round);
  await (how === "tap" ? page.touchscreen.tap(...place) : page.mouse.move(...place));
  await settled(page);
}

/** The tip that is open, if any. */
export const told = (page) => page.$eval("#bb-bubble", (bubble) => bubble.textContent);
