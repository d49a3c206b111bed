// Whole books: every page's layout, links, search, themes and print.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { clippingFaults, contrastFaults, layoutFaults, listingFaults, sizeFaults, tableFaults, tipFaults } from "./faults.js";
import { HOSTILE, notebook } from "./notebooks.js";
import { EMULATED, LAPTOP, PHONE, THEMES, open, texts, visit } from "./support.js";

const LAYOUT = [layoutFaults, clippingFaults, tableFaults, listingFaults];

/** The manual is the same in every book that has it, so only the reference's is read. */
function chapters(book) {
  const isRead = (name) => name !== "print.html" && (book === "reference" || !name.startsWith("docs/"));
  return Object.entries(notebook(book)).filter(([name]) => isRead(name));
}

/** What each of `checks` finds on each of `pages`, after the page's name. */
async function faultsOn(page, pages, checks) {
  const faults = [];
  for (const [name, url] of pages) {
    await visit(page, url);
    for (const check of checks) faults.push(...(await page.evaluate(check)).map((fault) => `${name}: ${fault}`));
  }
  return faults;
}

for (const book of ["reference", "local", "quick", "hostile", "wide", "invented"]) {
  for (const device of [LAPTOP, PHONE]) {
    test(`every page of the ${book} book is clean at ${device.width} px`, async () => {
      assert.ok((book === "reference" ? "docs/reading.html" : "index.html") in notebook(book));
      const { page, faults } = await open(null, { device });
      const found = await faultsOn(page, chapters(book), [...LAYOUT, sizeFaults, tipFaults]);
      assert.equal((await page.$$("html.sidebar-visible")).length, Number(device === LAPTOP));
      assert.deepEqual([...found, ...faults], []);
    });
  }
}

test("no column is hidden where mdBook's arrows take their room", async () => {
  const { page } = await open(null, { device: { width: 1400, height: 800 } });
  const pages = [...chapters("reference"), ...chapters("wide")].filter(([name]) => !name.startsWith("docs/"));
  assert.deepEqual(await faultsOn(page, pages, LAYOUT), []);
});

test("the check for clipped text finds a cut listing, and a block that scrolls unannounced", async () => {
  const { page } = await open(notebook("reference")["recitation.html"], { device: PHONE });
  await page.addStyleTag({ content: "table.bb-asm tbody tr { width: 500px }" });
  assert.match(String(await page.evaluate(clippingFaults)), /flat_array\.rs:\d+" leaves its <section>/);
  await visit(page, notebook("reference")["docs/studies.html"]);
  await page.addStyleTag({ content: ".bb-cue { display: none }" });
  assert.match(String(await page.evaluate(clippingFaults)), /leaves its <code>/);
});

for (const book of ["quick", "filtered"]) {
  test(`after a ${book} run, no comparer opens empty and no chart loses a line`, async () => {
    const { page, faults } = await open();
    const lines = async (url) => {
      await visit(page, url);
      return page.$$eval(".bb-wide [data-series]", (all) => [...new Set(all.map((line) => line.dataset.series))].sort());
    };
    let comparers = 0;
    for (const [name, url] of chapters(book)) {
      const inReference = await lines(notebook("reference")[name]);
      assert.deepEqual(await lines(url), inReference, name);
      for (const outcome of await texts(page, ".bb-outcome")) {
        assert.match(outcome, /×/, name);
        comparers += 1;
      }
    }
    assert.ok(comparers >= 3);
    assert.deepEqual(faults, []);
  });
}

test("every link inside the book leads somewhere", async () => {
  const { page } = await open();
  const broken = [];
  let checked = 0;
  for (const [name, url] of Object.entries(notebook("reference"))) {
    await page.goto(url);
    for (const link of new Set(await page.$$eval("a[href]", (links) => links.map((link) => link.href)))) {
      const target = new URL(link);
      if (target.protocol !== "file:") continue;
      const file = fileURLToPath(target);
      const anchor = decodeURIComponent(target.hash.slice(1));
      const text = existsSync(file) && readFileSync(file, "utf8");
      // A redirect hands the anchor on.
      const isThere = text && (!anchor || text.includes(`id="${anchor}"`) || text.includes('http-equiv="refresh"'));
      if (!isThere) broken.push(`${name} links to ${link}`);
      checked += 1;
    }
  }
  assert.deepEqual(broken, []);
  assert.ok(checked > 50);
});

test("search finds the prose and the assembly, and not the tips or the machine's record", async () => {
  const { page, faults } = await open();
  const search = async (word) => {
    await visit(page, notebook("reference")["index.html"]);
    await page.keyboard.press("s");
    await page.waitForSelector("#mdbook-searchbar:focus");
    await page.keyboard.type(word);
    await page.waitForSelector(`#mdbook-searchresults a[href*='highlight=${word}']`);
    const links = await page.$$eval("#mdbook-searchresults a", (all) => all.map((link) => link.getAttribute("href")));
    return links.filter((link) => !link.startsWith("docs/")).map((link) => link.replace(/\?[^#]*/, ""));
  };
  const sectionsWith = async (name, selector) => {
    await visit(page, notebook("reference")[name]);
    const headings = await page.$$eval(`main :is(h2, h3, ${selector})`, (all) => all.map((each) => each.id));
    return headings.flatMap((id, n) => (id ? [] : [`${name}#${headings.slice(0, n).findLast(Boolean)}`]));
  };
  const withAssembly = [...(await sectionsWith("cards.html", ".bb-asm")), ...(await sectionsWith("recitation.html", ".bb-asm"))];
  assert.ok(withAssembly.length > 1);
  const found = await search("assembly");
  assert.deepEqual(withAssembly.filter((section) => !found.includes(section)), []);
  assert.match((await search("simd"))[0], /^cards\.html#/);
  assert.match((await search("AVX2"))[0], /^cards\.html#/);
  assert.deepEqual((await texts(page, "#mdbook-searchresults a")).filter((title) => /The machine$/.test(title)), []);

  const indexed = await page.evaluate(() => JSON.stringify(window.search.index.documentStore.docs));
  await page.goto(notebook("reference")["cards.html"]);
  const tips = await page.$$eval("main svg [data-tip]", (all) => all.map((point) => point.dataset.tip));
  assert.ok(tips.length > 10);
  assert.deepEqual(tips.filter((tip) => indexed.includes(tip)), []);
  assert.deepEqual(faults, []);
});

test("figures and links can be read in all five themes", async () => {
  const inks = new Set();
  const { "recitation.html": chapter, "docs/directives.html": manual } = notebook("reference");
  for (const theme of THEMES) {
    const { page } = await open(null, { theme });
    const pages = Object.entries({ manual, chapter, invented: notebook("invented")["index.html"] });
    assert.deepEqual(await faultsOn(page, pages, [contrastFaults]), [], theme);
    inks.add(await page.$eval(".bb-chart .bb-axes text", (text) => getComputedStyle(text).fill));
  }
  assert.equal(inks.size, THEMES.length);
});

for (const book of ["reference", "wide"]) {
  test(`the ${book} book prints on A4 from a dark theme, with nothing faint or cut`, EMULATED, async () => {
    // A4 less margins of 15 mm.
    const { page } = await open(null, { theme: "navy", device: { width: 680, height: 1000 } });
    await page.emulateMediaType("print");
    assert.deepEqual(await faultsOn(page, chapters(book), [contrastFaults, ...LAYOUT]), []);
  });
}

test("no listing's title ends a printed page without its code", EMULATED, async () => {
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
  const names = await texts(page, ".bb-table .bb-label", "textContent");
  for (const hostile of HOSTILE) assert.ok(names.some((name) => name.includes(hostile)), hostile);
  assert.equal((await page.$$("main img")).length, 0);
});
