// What a reader does with tips, charts and listings, on invented results.
import assert from "node:assert/strict";
import { test } from "node:test";
import { notebook } from "./notebooks.js";
import { LAPTOP, PHONE, open } from "./support.js";

const sums = (options) => open(notebook("invented")["index.html"], options);
const told = (page) => page.locator("#bb-bubble").innerText();

/** Something to aim at, and what it has to say. */
const TIPS = [
  [".bb-verdict", /4\.00×/],
  [".bb-mark", /source has changed/],
  ['circle[data-tip^="v0 at 100"]:visible', /^v0 at 100.*: 100 µs/],
  ['g[data-tip^="v3 at"]:visible', /^v3 at .*: 8\.00 µs/],
  [".bb-table td.bb-best", /^1\.00 µs \(.* to .*\), median of 5 rounds\nfastest$/],
];

for (const [how, device] of [["tap", PHONE], ["hover", LAPTOP]]) {
  test(`a verdict, a mark, a point, a bar and a cell explain themselves on ${how}`, async () => {
    const { page, faults } = await sums(device);
    for (const [selector, expected] of TIPS) {
      await page.locator(selector).first()[how]();
      assert.match(await told(page), expected);
      const box = await page.locator("#bb-bubble").boundingBox();
      assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= device.viewport.width, selector);
    }
    await page.locator("main h1")[how]({ position: { x: 300, y: 10 } });
    assert.equal(await told(page), "");
    assert.deepEqual(faults, []);
  });
}

test("a finger need not hit a point exactly", async () => {
  const { page } = await sums(PHONE);
  const point = page.locator(TIPS[2][0]);
  await point.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await point.boundingBox();
  await page.touchscreen.tap(x + width / 2 + 10, y + height / 2 + 15);
  assert.match(await told(page), TIPS[2][1]);
});

test("the keyboard reaches labels, and walks through charts and tables without turning the page", async () => {
  const { page } = await sums();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return told(page);
  };
  await page.locator(".bb-verdict").focus();
  assert.match(await press("Shift+Tab", "Tab"), /4\.00×/);
  assert.equal(await press("Escape"), "");

  await page.locator(".bb-chart").first().focus();
  assert.match(await press("ArrowRight", "ArrowRight"), /^v0 .*: 100 µs/);
  assert.match(await press("ArrowDown"), /^v1 .*: 200 µs/);
  await page.locator(".bb-scroll").first().focus();
  assert.match(await press("ArrowRight", "ArrowDown", "ArrowDown", "ArrowRight"), /^400 µs/);
  assert.equal(page.url(), notebook("invented")["index.html"]);
});

test("a crowded chart opens on a few lines, and the reader picks others", async () => {
  const { page } = await sums(PHONE);
  const clear = () => page.$$eval(".bb-narrow [data-series]:not(.bb-muted)", (all) => all.map((line) => line.dataset.series));
  const first = await clear();
  assert.ok(first.length <= 4 && first.includes("v0") && first.includes("v7"), String(first));
  await page.locator(".bb-chooser summary").tap();
  await page.getByRole("button", { name: "Show all alike" }).tap();
  assert.equal((await clear()).length, 9);
  for (const name of ["v5", "v2"]) await page.getByRole("button", { name, pressed: false }).tap();
  assert.deepEqual(await clear(), ["v2", "v5"]);
});

test("listings are highlighted, side by side, and stacked on a phone", async () => {
  for (const device of [LAPTOP, PHONE]) {
    const { page } = await sums(device);
    const panels = page.locator(".bb-sources").first().locator(".bb-source");
    const [left, right] = [await panels.nth(0).boundingBox(), await panels.nth(1).boundingBox()];
    assert.equal(left.y === right.y && left.x < right.x, device === LAPTOP);
    assert.ok((await panels.first().locator(".hljs-keyword").count()) > 0);
  }
});

test("a listing keeps its author's text, with its differences marked and its helper at hand", async () => {
  const { page } = await sums();
  const figure = page.locator(".bb-figure:has(.bb-sources)").first();
  assert.deepEqual(await figure.locator(".bb-prose").allInnerTexts(), ["Sums by v0.", "Sums by v2."]);
  assert.deepEqual(await figure.locator(".bb-changed").allTextContents(), ["    v0(total)", "    v2(total)"]);

  const code = figure.locator(".bb-code > pre > code").first();
  assert.match(await code.innerText(), /^pub fn sum\(numbers: .*\{\n {4}let help = "\n# Usage\n## Options";\n {4}let total.*sum\(\);\n/);

  for (const [summary, text] of [["imports", "use std::iter"], ["aid.rs", "helping_hand"]]) {
    assert.ok(!(await figure.innerText()).includes(text));
    await figure.locator("summary", { hasText: summary }).first().click();
    await figure.getByText(text).first().waitFor();
  }
});

test("a long listing is folded, but not on paper or without JavaScript", async () => {
  const isWhole = (page) => page.locator(".bb-code > pre", { hasText: "C89" }).first().evaluate((pre) => pre.scrollHeight <= pre.clientHeight + 1);
  const { page } = await sums();
  assert.equal(await isWhole(page), false);
  await page.emulateMedia({ media: "print" });
  assert.equal(await isWhole(page), true);
  await page.emulateMedia({ media: "screen" });
  await page.getByRole("button", { name: "Show all 90 lines" }).click();
  assert.equal(await isWhole(page), true);
  assert.equal(await isWhole((await sums({ javaScriptEnabled: false })).page), true);
});
