// The comparer, on invented results.
import assert from "node:assert/strict";
import { test } from "node:test";
import { notebook } from "./notebooks.js";
import { aim, find, open, settled, texts, told, visit, withoutScripts } from "./support.js";

const address = (query = "") => notebook("invented")["index.html"] + query;
const comparer = async (page, n = 0) => (await page.$$(".bb-comparer"))[n];
const inside = async (page, selector, n) => texts(await comparer(page, n), selector);
const shown = (page, n) => inside(page, ".bb-source .bb-label", n);
const outcome = async (page, n) => (await inside(page, ".bb-outcome", n))[0];
const chosen = (page, name) => page.$eval(`select[name=${name}]`, (select) => select.value);

/** Chooses from a list, and leaves it. */
async function pick(page, name, value, n) {
  const select = await (await comparer(page, n)).$(`select[name=${name}]`);
  await select.focus();
  await select.select(value);
  await select.evaluate((select) => select.blur());
}

/** Goes so many entries forward in the page's own history. */
function go(page, steps) {
  return page.evaluate((steps) => new Promise((done) => {
    addEventListener("popstate", () => done(), { once: true });
    history.go(steps);
  }), steps);
}

test("it works by keyboard, and its choice lives in the address", async () => {
  const { page, faults } = await open(address());
  assert.deepEqual(await shown(page), ["v0", "v2"]);
  await page.focus(".bb-comparer select");
  for (const key of ["End", "Tab", "ArrowDown", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  for (const visit of ["chosen", "reloaded"]) {
    assert.deepEqual(await shown(page), ["v8", "v3"], visit);
    assert.match(await outcome(page), /^v3 is 32\.0× \(.*\) faster than v8\.$/);
    assert.match((await inside(page, ".bb-cost"))[0], /^25\.6 ms at 100/);
    assert.deepEqual(await texts(await comparer(page), ".bb-changed", "textContent"), ["    v8(total)", "    v3(total)"]);
    assert.equal(await page.evaluate(() => location.search), "?a=v8&b=v3&at=100000");
    await page.reload();
  }
  assert.deepEqual(faults, []);
});

test("Back and Forward bring back each choice, across a jump to a section", async () => {
  const { page } = await open(address());
  await pick(page, "b", "v3");
  await page.click("#mdbook-sidebar a[href$='#code']");
  await pick(page, "b", "v4");
  await pick(page, "a", "v5", 1);
  const steps = [[-1, "v4", "v0"], [-1, "v3", "v0"], [-1, "v3", "v0"], [-1, "v2", "v0"]];
  steps.push([1, "v3", "v0"], [1, "v3", "v0"], [1, "v4", "v0"], [1, "v4", "v5"]);
  for (const [move, first, second] of steps) {
    await go(page, move);
    assert.deepEqual([await shown(page), await shown(page, 1)], [["v0", first], [second, "v8"]], `${move} to ${page.url()}`);
    assert.equal(await chosen(page, "b"), first);
  }
});

test("a run of arrow keys in one list is one step for Back", async () => {
  const { page } = await open(address());
  await page.focus("select[name=b]");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Tab", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  for (const expected of [["v5", "1000"], ["v2", "1000"]]) {
    await go(page, -1);
    assert.deepEqual([await chosen(page, "b"), await chosen(page, "at")], expected);
  }
});

test("a tip closes when its figure is replaced or hidden", async () => {
  const { page } = await open(address());
  for (const [name, value] of [["at", "100000"], ["a", "v4"]]) {
    await aim(page, "hover", "#comparer .bb-cost .bb-value");
    assert.match(await told(page), /median of 5 rounds/);
    await (await page.$(`select[name=${name}]`)).select(value);
    await settled(page);
    assert.equal(await told(page), "");
    await page.mouse.move(0, 0);
  }
});

test("marks and helpers follow the choice", async () => {
  const { page } = await open(address());
  const visible = (selector) => inside(page, selector);
  assert.deepEqual([await visible(".bb-mark"), await visible(".bb-helper")], [[], ["aid.rs"]]);
  await pick(page, "b", "v1");
  assert.deepEqual([await visible(".bb-outcome .bb-mark"), await visible(".bb-source .bb-mark")], [["stale"], ["stale"]]);
  assert.deepEqual(await visible(".bb-helper"), []);
  await pick(page, "b", "v3");
  assert.deepEqual(await visible(".bb-mark"), []);
});

test("it opens on a pair that was timed, and offers a way out of one that wasn't", async () => {
  const { page } = await open(address());
  assert.match(await outcome(page, 1), /^v0 is 256×/);
  await pick(page, "at", "30000000", 1);
  assert.match(await outcome(page, 1), /^v8 has no time here: too slow/);
  await (await find(page, "#comparer2 button", "Compare at 100k")).click();
  assert.match(await outcome(page, 1), /^v0 is 256×/);
});

test("an address may spell a size any way", async () => {
  const { page } = await open();
  for (const size of ["30e6", "3E7", "3e+7", "30_000_000", "30,000,000", "30M", "30000k"]) {
    await visit(page, address(`?at=${size}`));
    assert.equal(await chosen(page, "at"), "30000000", size);
    assert.deepEqual(await texts(page, ".bb-unknown"), [], size);
  }
});

test("what an address names in vain is reported as text, until the next choice", async () => {
  const { page, faults } = await open(address("?a=<img src=x>&b=v4&at=7"));
  assert.deepEqual(await shown(page), ["v0", "v4"]);
  assert.match(String(await texts(page, ".bb-unknown")), /no implementation “<img src=x>”.* shows v0.* no input “7”/);
  await pick(page, "a", "v3");
  assert.deepEqual(await texts(page, ".bb-unknown"), []);
  assert.deepEqual(faults, []);
});

test("without JavaScript it shows its default pair", async () => {
  const { page } = await open(withoutScripts(address()));
  assert.deepEqual(await shown(page), ["v0", "v2"]);
  assert.match(await outcome(page), /^v0 is 4\.00×/);
  assert.equal((await inside(page, ".bb-changed")).length, 2);
  assert.deepEqual(await texts(page, ".bb-controls"), []);
});
