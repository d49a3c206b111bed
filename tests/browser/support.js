// Builds notebooks with the program named by BENCHBOOK, and opens them in Chromium from file://.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export function benchbook(cwd, ...words) {
  const options = { cwd, encoding: "utf8", stdio: "pipe" };
  return execFileSync(process.env.BENCHBOOK ?? "benchbook", words, options);
}

/** Returns each page's URL by its file name. */
export function build(notebook) {
  const folder = dirname(benchbook(notebook, "build").trim().split("\n").at(-1));
  // The 404 page is for a web server, and the table of contents is a frame.
  const isPage = (name) => name.endsWith(".html") && !["404.html", "toc.html"].includes(name);
  const names = readdirSync(folder).filter(isPage);
  return Object.fromEntries(names.map((name) => [name, pathToFileURL(join(folder, name)).href]));
}

export function launch() {
  const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const found = ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  if (!executablePath) throw new Error("no Chromium on PATH; set CHROMIUM to its path");
  return chromium.launch({ executablePath });
}

/** A page, and a list that fills with its console errors and its requests to any network. */
export async function open(browser, url, { width = 1400, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("requestfailed", (request) => faults.push(`failed: ${request.url()}`));
  await context.route(/^https?:/, (route) => route.abort());
  await page.goto(url);
  return { page, faults };
}

/** Runs in the page: what a reader would find wrong with its layout. */
export function layoutFaults() {
  const faults = [];
  for (const element of [document.documentElement, document.body, document.querySelector(".content")]) {
    if (element.scrollWidth > element.clientWidth + 1) faults.push(`<${element.localName}> scrolls sideways`);
  }
  for (const svg of document.querySelectorAll(".bb-figure svg")) {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    labels.forEach(([text, box], index) => {
      if (!frame.width || !box.width) return;
      const margins = [box.left - frame.left, frame.right - box.right, box.top - frame.top, frame.bottom - box.bottom];
      if (Math.min(...margins) < -1) faults.push(`"${text}" is clipped`);
      for (const [other, rival] of labels.slice(index + 1)) {
        const across = Math.min(box.right, rival.right) - Math.max(box.left, rival.left);
        const down = Math.min(box.bottom, rival.bottom) - Math.max(box.top, rival.top);
        // A text box is taller than its letters.
        if (across > 1 && down > 3) faults.push(`"${text}" overlaps "${other}"`);
      }
    });
  }
  return faults;
}
