// `benchbook serve`, with a page open while its files change.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { open, settled, texts } from "./support.js";

const chapter = (line) => `# Sums\n\n${line} {{#time sum}}\n\n{{#code sum}}\n\n${"Text.\n\n".repeat(200)}`;

function results(time) {
  const group = {
    name: "sums",
    implementations: [{ name: "sum", source: "src/sum.rs" }],
    inputs: [{ label: "8" }],
    measurements: [{ id: "sum/8", name: "sum", input: "8", run: 0, rounds_ns: [time, time] }],
  };
  const runs = [{ tool: "invented", method: "invented" }];
  return JSON.stringify({ format: "benchbook-results", version: 1, suite: "sums", runs, groups: [group] });
}

test("each save shows at the same place, and a slip until it is mended", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "benchbook-"));
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  write("book/book.toml", "");
  write("book/src/SUMMARY.md", "- [Sums](sums.md)\n");
  write("book/src/sums.md", chapter("First"));
  write("results/reference/sums.json", results(100));
  write("src/sum.rs", "fn plain() {}");
  const options = { cwd: folder, stdio: ["ignore", "pipe", "ignore"] };
  const server = spawn(process.env.BENCHBOOK ?? "benchbook", ["serve", "--port", "0"], options);
  context.after(async () => {
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  });
  const [address] = await once(createInterface(server.stdout), "line");

  const { page } = await open(`${address}sums.html#sums`);
  await page.evaluate(() => scrollTo(0, 1500));
  for (const [path, text, shown] of [
    ["book/src/sums.md", chapter("Second"), "Second"],
    ["results/local/sums.json", results(77), "77.0 ns"],
    ["src/sum.rs", "fn unrolled() {}", "unrolled"],
    ["book/src/sums.md", chapter("{{#time sun}}"), "book/src/sums.md:3: no implementation `sun`"],
    ["book/src/sums.md", chapter("Mended"), "Mended"],
  ]) {
    const saved = performance.now();
    write(path, text);
    await page.waitForFunction((shown) => document.readyState === "complete" && document.body.textContent.includes(shown), {}, shown);
    context.diagnostic(`${path} showed after ${Math.round(performance.now() - saved)} ms`);
    await settled(page);
    assert.equal(await page.evaluate(() => scrollY), 1500, shown);
    assert.equal((await texts(page, "#bb-error")).length > 0, shown.includes("no implementation"));
  }
});
