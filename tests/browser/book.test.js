import assert from "node:assert/strict";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { benchbook, build, launch, layoutFaults, open } from "./support.js";

const HOSTILE = ["<img src=x onerror=console.error(1)>", "</script>{{#machine}}", "größe 日本語", "long_".repeat(30)];

const scratch = mkdtempSync(join(tmpdir(), "benchbook-"));
const books = {};
let browser;

before(async () => {
  browser = await launch();
  for (const name of ["reference", "local"]) benchbook(scratch, "init", name);
  cpSync(join(scratch, "local/results/reference"), join(scratch, "local/results/local"), { recursive: true });

  const results = HOSTILE.map((command, index) => {
    const times = [1, 1.01, 1.02, 1.03, 1.04, 1.05].map((time) => time * 3 ** index);
    return { command, median: 1.025 * 3 ** index, times };
  });
  writeFileSync(join(scratch, "hostile.json"), JSON.stringify({ results }));
  benchbook(scratch, "init", "imported", "--from", "hostile.json");
  for (const name of ["reference", "local", "imported"]) books[name] = build(join(scratch, name));
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

for (const book of ["reference", "local", "imported"]) {
  test(`every page of the ${book} book is clean, wide and on a phone`, async () => {
    assert.ok("index.html" in books[book]);
    for (const [name, url] of Object.entries(books[book])) {
      for (const width of [1400, 390]) {
        const { page, faults } = await open(browser, url, { width });
        faults.push(...(await page.evaluate(layoutFaults)));
        assert.deepEqual(faults, [], `${name} at ${width} px`);
        await page.context().close();
      }
    }
  });
}

test("every link inside the book leads somewhere", async () => {
  let checked = 0;
  for (const url of Object.values(books.reference)) {
    const { page } = await open(browser, url);
    for (const link of await page.$$eval("a[href]", (links) => links.map((link) => link.href))) {
      const target = new URL(link);
      if (target.protocol !== "file:") continue;
      const file = fileURLToPath(target);
      assert.ok(existsSync(file), `${url} links to ${link}`);
      const anchor = decodeURIComponent(target.hash.slice(1));
      assert.ok(!anchor || readFileSync(file, "utf8").includes(`id="${anchor}"`), `${url} links to ${link}`);
      checked += 1;
    }
    await page.context().close();
  }
  assert.ok(checked > 50);
});

test("search works from file://", async () => {
  const { page, faults } = await open(browser, books.reference["index.html"]);
  await page.keyboard.press("s");
  await page.locator("#mdbook-searchbar:focus").pressSequentially("odometer");
  await page.locator("#mdbook-searchresults a[href*=sum100]").first().waitFor();
  assert.deepEqual(faults, []);
});

test("charts follow all five themes", async () => {
  const { page } = await open(browser, books.reference["cards.html"]);
  const inks = new Set();
  for (const theme of ["light", "rust", "coal", "navy", "ayu"]) {
    await page.evaluate((name) => localStorage.setItem("mdbook-theme", name), theme);
    await page.reload();
    inks.add(await page.$eval(".bb-figure svg text", (text) => getComputedStyle(text).fill));
  }
  assert.equal(inks.size, 5);
});

const shown = (page) => page.locator(".bb-picker .bb-source:visible .bb-label").allInnerTexts();

test("the comparer works by keyboard, and its choice lives in the URL", async () => {
  const { page, faults } = await open(browser, books.reference["sum100.html"]);
  assert.deepEqual(await shown(page), ["odometer", "meet-in-middle"]);

  await page.locator(".bb-picker select").first().focus();
  for (const key of ["ArrowUp", "Tab", "ArrowUp", "Tab", "ArrowUp"]) await page.keyboard.press(key);
  const rows = JSON.parse(benchbook(scratch, "show", "reference/results/reference/sum100.json", "--format", "json"));
  const [slow, fast] = ["recursive", "pruned"].map((name) => rows.find((row) => row.id === `sum100/${name}/15`));

  for (const visit of ["chosen", "reloaded"]) {
    assert.deepEqual(await shown(page), ["recursive", "pruned"], visit);
    const outcome = await page.locator(".bb-outcome").innerText();
    const [, ratio] = outcome.match(/^pruned is ([\d.,]+)× \([\d.,]+–[\d.,]+\) faster than recursive\. Memory: /);
    assert.equal(Number(ratio.replace(",", "")), Number((slow.ratio / fast.ratio).toPrecision(3)));
    assert.match(await page.locator(".bb-picker .bb-cost:visible").first().innerText(), /at 15 digits$/);
    assert.equal(new URL(page.url()).search, "?a=recursive&b=pruned&at=15");
    await page.reload();
  }
  await page.locator(".bb-picker select[name=at]").selectOption("30");
  assert.match(await page.locator(".bb-outcome").innerText(), /^recursive has no time here: measured up to/);
  assert.deepEqual(faults, []);
});

test("without JavaScript the comparer shows its default pair", async () => {
  const { page } = await open(browser, books.reference["sum100.html"], { javaScriptEnabled: false });
  assert.deepEqual(await shown(page), ["odometer", "meet-in-middle"]);
  assert.match(await page.locator(".bb-outcome").innerText(), /^meet-in-middle is .* faster than odometer/);
  assert.equal(await page.locator(".bb-controls:visible").count(), 0);
});

test("listings are highlighted, side by side, and stacked on a phone", async () => {
  for (const [width, sideBySide] of [[1400, true], [390, false]]) {
    const { page } = await open(browser, books.reference["cards.html"], { width });
    const panels = page.locator(".bb-sources").first().locator(".bb-source");
    const [left, right] = [await panels.nth(0).boundingBox(), await panels.nth(1).boundingBox()];
    assert.equal(left.y === right.y && left.x < right.x, sideBySide);
    assert.ok((await panels.first().locator(".hljs-keyword").count()) > 0);
  }
});

test("other people's names stay text", async () => {
  const { page } = await open(browser, books.imported["index.html"]);
  assert.deepEqual(await page.locator(".bb-table .bb-label").allTextContents(), HOSTILE);
  assert.equal(await page.locator("main img").count(), 0);
});
