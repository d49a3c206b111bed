// Whole books: every page's layout, links, search, themes and print.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { contrastFaults, layoutFaults, listingFaults, tableFaults } from "./faults.js";
import { HOSTILE, notebook } from "./notebooks.js";
import { LAPTOP, PHONE, THEMES, open, settled } from "./support.js";

const chapters = (book) => Object.entries(notebook(book)).filter(([name]) => name !== "print.html");

async function allFaults(page) {
  const faults = [];
  for (const check of [layoutFaults, tableFaults, listingFaults]) faults.push(...(await page.evaluate(check)));
  return faults;
}

for (const book of ["reference", "local", "quick", "hostile", "wide", "invented"]) {
  test(`every page of the ${book} book is clean, on a laptop and on a phone`, async () => {
    assert.ok("index.html" in notebook(book));
    for (const [name, url] of chapters(book)) {
      for (const device of [LAPTOP, PHONE]) {
        const { page, faults } = await open(url, device);
        assert.equal(await page.locator("html.sidebar-visible").count(), Number(device === LAPTOP));
        assert.deepEqual([...(await allFaults(page)), ...faults], [], `${name} at ${device.viewport.width} px`);
        await page.context().close();
      }
    }
  });
}

test("no column is hidden where mdBook's arrows take their room", async () => {
  for (const [name, url] of [...chapters("reference"), ...chapters("wide")]) {
    const { page } = await open(url, { viewport: { width: 1400, height: 800 } });
    assert.deepEqual(await allFaults(page), [], name);
    await page.context().close();
  }
});

for (const book of ["quick", "filtered"]) {
  test(`after a ${book} run, no comparer opens empty and no chart loses a line`, async () => {
    const lines = (page) => page.$$eval(".bb-wide [data-series]", (all) => [...new Set(all.map((line) => line.dataset.series))]);
    let comparers = 0;
    for (const [name, url] of chapters(book)) {
      const { page, faults } = await open(url);
      for (const outcome of await page.locator(".bb-outcome").allInnerTexts()) {
        assert.match(outcome, /×/, name);
        comparers += 1;
      }
      const { page: reference } = await open(notebook("reference")[name]);
      assert.deepEqual((await lines(page)).sort(), (await lines(reference)).sort(), name);
      assert.deepEqual(faults, [], name);
      for (const done of [page, reference]) await done.context().close();
    }
    assert.ok(comparers >= 3);
  });
}

test("every link inside the book leads somewhere", async () => {
  let checked = 0;
  for (const url of Object.values(notebook("reference"))) {
    const { page } = await open(url);
    for (const link of new Set(await page.$$eval("a[href]", (links) => links.map((link) => link.href)))) {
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

test("search finds the prose, and not the tips or the machine's record", async () => {
  const { page, faults } = await open(notebook("reference")["index.html"]);
  await page.keyboard.press("s");
  await page.locator("#mdbook-searchbar:focus").pressSequentially("AVX2");
  const results = page.locator("#mdbook-searchresults a");
  await page.locator("#mdbook-searchresults a[href*='highlight=AVX2']").first().waitFor();
  const links = await results.evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  assert.match(links.find((link) => !link.startsWith("docs/")), /^cards\.html/);
  assert.deepEqual((await results.allInnerTexts()).filter((title) => /The machine$/.test(title)), []);

  const indexed = await page.evaluate(() => JSON.stringify(window.search.index.documentStore.docs));
  await page.goto(notebook("reference")["cards.html"]);
  const tips = await page.$$eval(".bb-chart [data-tip]", (all) => all.map((point) => point.dataset.tip));
  assert.ok(tips.length > 10);
  assert.deepEqual(tips.filter((tip) => indexed.includes(tip)), []);
  assert.deepEqual(faults, []);
});

test("figures can be read in all five themes", async () => {
  const inks = new Set();
  for (const theme of THEMES) {
    for (const url of [notebook("reference")["recitation.html"], notebook("invented")["index.html"]]) {
      const { page } = await open(url, { theme });
      assert.deepEqual(await page.evaluate(contrastFaults, false), [], theme);
      inks.add(await page.$eval(".bb-chart .bb-axes text", (text) => getComputedStyle(text).fill));
      await page.context().close();
    }
  }
  assert.equal(inks.size, THEMES.length);
});

for (const book of ["reference", "wide"]) {
  test(`the ${book} book prints on A4 from a dark theme, with nothing faint or cut`, async () => {
    for (const [name, url] of chapters(book)) {
      // A4 less margins of 15 mm.
      const { page } = await open(url, { theme: "navy", viewport: { width: 680, height: 1000 } });
      await page.emulateMedia({ media: "print" });
      await settled(page);
      assert.deepEqual([...(await page.evaluate(contrastFaults, true)), ...(await allFaults(page))], [], name);
      await page.context().close();
    }
  });
}

test("no listing's title ends a printed page without its code", async () => {
  const { page, faults } = await open(notebook("reference")["print.html"], { theme: "coal" });
  const count = await page.$$eval(".bb-source:not([hidden]):has(.bb-code)", (panels) => {
    const tag = (text) => `<span style="font-size: 2px; white-space: nowrap"> ${text} </span>`;
    panels.forEach((panel, n) => {
      panel.querySelector(".bb-source-head").insertAdjacentHTML("beforeend", tag(`title${n}x`));
      panel.querySelector(".bb-code > pre .bb-code-line").insertAdjacentHTML("beforeend", tag(`code${n}x`));
    });
    return panels.length;
  });
  assert.ok(count > 10);
  for (const margin of ["10mm", "15mm", "22mm"]) {
    const input = await page.pdf({ format: "A4", margin: { top: margin, bottom: margin, left: "15mm", right: "15mm" } });
    const sheets = execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" }).replace(/[ \n]/g, "").split("\f");
    const sheetOf = (text) => sheets.findIndex((sheet) => sheet.includes(text));
    for (let n = 0; n < count; n += 1) {
      assert.ok(sheetOf(`title${n}x`) >= 0, `listing ${n} is printed`);
      assert.equal(sheetOf(`title${n}x`), sheetOf(`code${n}x`), `listing ${n}, with margins of ${margin}`);
    }
  }
  assert.deepEqual(faults, []);
});

test("other people's names stay text", async () => {
  const { page } = await open(notebook("hostile")["index.html"]);
  const names = await page.locator(".bb-table .bb-label").allTextContents();
  for (const hostile of HOSTILE) assert.ok(names.some((name) => name.includes(hostile)), hostile);
  assert.equal(await page.locator("main img").count(), 0);
});
