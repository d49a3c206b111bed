// The comparer, on invented results.
import assert from "node:assert/strict";
import { test } from "node:test";
import { notebook } from "./notebooks.js";
import { open } from "./support.js";

const sums = (query = "", options = {}) => open(notebook("invented")["index.html"] + query, options);
const comparer = (page, n = 0) => page.locator(".bb-comparer").nth(n);
const shown = (page, n) => comparer(page, n).locator(".bb-source:visible .bb-label").allInnerTexts();
const outcome = (page, n) => comparer(page, n).locator(".bb-outcome").innerText();
const pick = (page, name, value, n) => comparer(page, n).locator(`select[name=${name}]`).selectOption(value);

test("it works by keyboard, and its choice lives in the address", async () => {
  const { page, faults } = await sums();
  assert.deepEqual(await shown(page), ["v0", "v2"]);
  await comparer(page).locator("select").first().focus();
  for (const key of ["End", "Tab", "ArrowDown", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  for (const visit of ["chosen", "reloaded"]) {
    assert.deepEqual(await shown(page), ["v8", "v3"], visit);
    assert.match(await outcome(page), /^v3 is 32\.0× \(.*\) faster than v8\.$/);
    assert.match(await comparer(page).locator(".bb-cost:visible").first().innerText(), /^25\.6 ms at 100/);
    assert.deepEqual(await comparer(page).locator(".bb-changed:visible").allTextContents(), ["    v8(total)", "    v3(total)"]);
    assert.equal(new URL(page.url()).search, "?a=v8&b=v3&at=100000");
    await page.reload();
  }
  assert.deepEqual(faults, []);
});

test("Back and Forward bring back each choice, across a jump to a section", async () => {
  const { page } = await sums();
  await pick(page, "b", "v3");
  await page.locator("#mdbook-sidebar a[href$='#code']").click();
  await pick(page, "b", "v4");
  await pick(page, "a", "v5", 1);
  const steps = [["goBack", "v4", "v0"], ["goBack", "v3", "v0"], ["goBack", "v3", "v0"], ["goBack", "v2", "v0"]];
  steps.push(["goForward", "v3", "v0"], ["goForward", "v3", "v0"], ["goForward", "v4", "v0"], ["goForward", "v4", "v5"]);
  for (const [move, first, second] of steps) {
    await page[move]();
    assert.deepEqual([await shown(page), await shown(page, 1)], [["v0", first], [second, "v8"]], `${move} to ${page.url()}`);
    assert.equal(await comparer(page).locator("select[name=b]").inputValue(), first);
  }
});

test("marks and helpers follow the choice", async () => {
  const { page } = await sums();
  const visible = (selector) => comparer(page).locator(`${selector}:visible`).allInnerTexts();
  assert.deepEqual([await visible(".bb-mark"), await visible(".bb-helper")], [[], ["aid.rs"]]);
  await pick(page, "b", "v1");
  assert.deepEqual([await visible(".bb-outcome .bb-mark"), await visible(".bb-source .bb-mark")], [["stale"], ["stale"]]);
  assert.deepEqual(await visible(".bb-helper"), []);
  await pick(page, "b", "v3");
  assert.deepEqual(await visible(".bb-mark"), []);
});

test("it opens on a pair that was timed, and offers a way out of one that wasn't", async () => {
  const { page } = await sums();
  assert.match(await outcome(page, 1), /^v0 is 256×/);
  await pick(page, "at", "30000000", 1);
  assert.match(await outcome(page, 1), /^v8 has no time here: too slow/);
  await comparer(page, 1).getByRole("button", { name: "Compare at 100k" }).click();
  assert.match(await outcome(page, 1), /^v0 is 256×/);
});

test("an address may spell a size any way", async () => {
  for (const size of ["30e6", "3E7", "3e+7", "30_000_000", "30,000,000", "30M", "30000k"]) {
    const { page } = await sums(`?at=${size}`);
    assert.equal(await comparer(page).locator("select[name=at]").inputValue(), "30000000", size);
    assert.equal(await page.locator(".bb-unknown:visible").count(), 0, size);
    await page.context().close();
  }
});

test("what an address names in vain is reported as text, until the next choice", async () => {
  const { page, faults } = await sums("?a=<img src=x>&b=v4&at=7");
  assert.deepEqual(await shown(page), ["v0", "v4"]);
  assert.match(await page.locator(".bb-unknown:visible").innerText(), /no implementation “<img src=x>”.* shows v0.* no input “7”/);
  await pick(page, "a", "v3");
  assert.equal(await page.locator(".bb-unknown:visible").count(), 0);
  assert.deepEqual(faults, []);
});

test("without JavaScript it shows its default pair", async () => {
  const { page } = await sums("", { javaScriptEnabled: false });
  assert.deepEqual(await shown(page), ["v0", "v2"]);
  assert.match(await outcome(page), /^v0 is 4\.00×/);
  assert.equal(await comparer(page).locator(".bb-changed").count(), 2);
  assert.equal(await page.locator(".bb-controls:visible").count(), 0);
});
