// What a reader does with tips, charts, tables and listings.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { notebook } from "./notebooks.js";
import { EMULATED, LAPTOP, PHONE, aim, find, open, settled, texts, told, visit, withoutScripts } from "./support.js";

const sums = (device) => open(notebook("invented")["index.html"], { device });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return told(page);
}

/** Something to aim at, and what it has to say. */
const TIPS = [
  [".bb-verdict", /4\.00×/],
  [".bb-mark", /has changed/],
  ['circle[data-tip^="v0 at 100"]', /^v0 at 100.*: 100 µs/],
  // Firefox gives the whole group too large a box, as it misplaces the scaled symbol in measuring it.
  ['g[data-tip^="v3 at"] > .bb-row', /^v3 at .*: 8\.00 µs/],
  [".bb-table td.bb-best", /^1\.00 µs \(.* to .*\), median of 5 rounds\nfastest$/],
];

for (const [how, device] of [["tap", PHONE], ["hover", LAPTOP]]) {
  test(`a verdict, a mark, a point, a bar and a cell explain themselves on ${how}`, async () => {
    const { page, faults } = await sums(device);
    for (const [selector, expected] of TIPS) {
      await aim(page, how, selector);
      assert.match(await told(page), expected);
      const box = await page.$eval("#bb-bubble", (bubble) => bubble.getBoundingClientRect().toJSON());
      assert.ok(box.left >= 0 && box.top >= 0 && box.right <= device.width, selector);
    }
    await aim(page, how, "#everything", [150, 0]);
    assert.equal(await told(page), "");
    assert.deepEqual(faults, []);
  });
}

test("a finger need not hit a point exactly", async () => {
  const { page } = await sums(PHONE);
  await aim(page, "tap", TIPS[2][0], [10, 15]);
  assert.match(await told(page), TIPS[2][1]);
});

test("a finger has 24 px of height in which to hit a verdict", EMULATED, async () => {
  const { page } = await open(notebook("invented")["next.html"], { device: PHONE });
  for (const selector of [".bb-claim .bb-verdict", "td .bb-verdict"]) {
    for (const down of [-12, 12]) {
      await aim(page, "tap", selector, [0, down]);
      assert.match(await told(page), /^speed-up/, selector);
      await press(page, "Escape");
    }
  }
});

test("the puzzles' pictures answer a tap, and the arrow keys", async () => {
  const { page } = await open(null, { device: PHONE });
  for (const [chapter, selector, offset, expected] of [
    ["recitation.html", 'circle[data-tip^="turn 2,020"]', [0, 0], /^turn 2,020 says 517/],
    ["sum100.html", 'circle[data-tip*="100: "]', [0, 0], /^100: 12 ways$/m],
    // Far above the top of any column there.
    ["sum100.html", 'circle[data-tip*="211: "]', [0, -120], /^2[01]\d: /],
    ["cards.html", 'g[data-tip^="16 "]', [0, 0], /^16 turns into 91$/],
  ]) {
    await visit(page, notebook("reference")[chapter]);
    await aim(page, "tap", selector, offset);
    assert.match(await told(page), expected);
  }
  await page.focus(".bb-picture[tabindex]");
  assert.equal(await press(page, "ArrowUp", "ArrowLeft"), "05 turns into 50");
});

test("the keyboard reaches labels, and walks through charts and tables without turning the page", async () => {
  const { page } = await sums();
  await page.focus(".bb-verdict");
  assert.match(await press(page, "Tab"), /median of 5 rounds/);
  assert.equal(await press(page, "Escape"), "");

  await page.focus(".bb-chart");
  assert.match(await press(page, "ArrowRight", "ArrowRight"), /^v0 .*: 100 µs/);
  assert.match(await press(page, "ArrowDown"), /^v1 .*: 200 µs/);
  await page.focus(".bb-scroll");
  assert.match(await press(page, "ArrowRight", "ArrowDown", "ArrowDown", "ArrowRight"), /^400 µs/);
  assert.equal(page.url(), notebook("invented")["index.html"]);
});

test("a crowded chart opens on a few lines, and the reader picks others", async () => {
  const { page } = await sums(PHONE);
  const clear = () => page.$$eval(".bb-narrow [data-series]:not(.bb-muted)", (all) => all.map((line) => line.dataset.series));
  const first = await clear();
  assert.ok(first.length <= 4 && first.includes("v0") && first.includes("v7"), String(first));
  await aim(page, "tap", ".bb-chooser summary");
  await aim(page, "tap", ".bb-chooser button:not([value])");
  assert.equal((await clear()).length, 9);
  for (const name of ["v5", "v2"]) await aim(page, "tap", `.bb-chooser button[value=${name}]`);
  assert.deepEqual(await clear(), ["v2", "v5"]);
});

test("a table is stacked only for as long as the screen is too narrow for it", async () => {
  const { page } = await open(notebook("reference")["cards.html"], { device: { width: 390, height: 800 } });
  const table = await find(page, "table", "Wrong branches");
  for (const width of [390, 900, 390]) {
    await page.setViewport({ width, height: 800 });
    await settled(page);
    assert.equal(await table.evaluate((table) => table.matches(".bb-stacked")), width === 390);
  }
});

test("listings are highlighted, side by side, and stacked on a phone", async () => {
  for (const device of [LAPTOP, PHONE]) {
    const { page } = await sums(device);
    const [left, right] = await page.$$eval(".bb-source", (all) => all.map((panel) => panel.getBoundingClientRect().toJSON()));
    assert.equal(left.y === right.y && left.x < right.x, device === LAPTOP);
    assert.ok(await page.$(".bb-source .hljs-keyword"));
  }
});

test("a listing keeps its author's text, with its differences marked and its helper at hand", async () => {
  const { page } = await sums();
  const figure = await page.$(".bb-figure:has(.bb-sources)");
  assert.deepEqual(await texts(figure, ".bb-prose"), ["Sums by v0.", "Sums by v2."]);
  assert.deepEqual(await texts(figure, ".bb-changed", "textContent"), ["    v0(total)", "    v2(total)"]);

  const [code] = await texts(figure, ".bb-code > pre > code");
  assert.match(code, /^pub fn sum\(numbers: .*\{\n {4}let help = "\n# Usage\n## Options";\n {4}let total.*sum\(\);\n/);

  for (const [summary, text] of [["imports", "use std::iter"], ["aid.rs", "helping_hand"]]) {
    const isShown = async () => String(await texts(figure, ".bb-code-line", "textContent")).includes(text);
    assert.equal(await isShown(), false);
    await (await find(figure, "summary", summary)).click();
    await settled(page);
    assert.equal(await isShown(), true);
  }
});

test("a listing's lines carry the numbers that they have in their file", async () => {
  const { page } = await open(notebook("reference")["recitation.html"]);
  const panel = await find(page, ".bb-source", "flat_array.rs");
  const file = readFileSync(new URL("../../src/puzzles/recitation/flat_array.rs", import.meta.url), "utf8").split("\n");
  const lines = await panel.$$eval(".bb-code > pre .bb-code-line", (all) => all.map((line) => [line.dataset.line, line.textContent, getComputedStyle(line, "::before").content]));
  assert.ok(lines.length > 3);
  for (const [number, text, shown] of lines) {
    assert.equal(text, file[number - 1]);
    // Firefox doesn't resolve the attribute.
    assert.match(shown, new RegExp(`^("${number}"|attr\\(data-line\\))`));
  }
});

const isWhole = (page) => page.$$eval(".bb-code > pre", (all) => all.every((pre) => pre.scrollHeight <= pre.clientHeight + 1));

test("a long listing is folded until it is asked for, but not without JavaScript", async () => {
  const { page } = await sums();
  assert.equal(await isWhole(page), false);
  await (await find(page, "button", "Show all 90 lines")).click();
  assert.equal(await isWhole(page), true);
  await visit(page, withoutScripts(notebook("invented")["index.html"]));
  assert.equal(await isWhole(page), true);
});

test("a long listing is whole on paper", EMULATED, async () => {
  const { page } = await sums();
  await page.emulateMediaType("print");
  assert.equal(await isWhole(page), true);
});
