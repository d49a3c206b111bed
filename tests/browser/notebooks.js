// The notebooks that the tests read, each built on first use by the program named by BENCHBOOK.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

export const HOSTILE = ["<img src=x onerror=console.error(1)>", "</script>{{#machine}}", "größe 日本語", "long_".repeat(30)];

const scratch = mkdtempSync(join(tmpdir(), "benchbook-"));
after(() => rmSync(scratch, { recursive: true }));

function benchbook(cwd, ...words) {
  const options = { cwd: join(scratch, cwd), encoding: "utf8", stdio: "pipe" };
  return execFileSync(process.env.BENCHBOOK ?? "benchbook", words, options);
}

function write(path, text) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), text);
}

/** Gives the reference book local results: its own, after `edit` has had each suite. */
function withLocal(name, edit) {
  benchbook(".", "init", name);
  const reference = join(scratch, name, "results/reference");
  for (const file of readdirSync(reference).filter((file) => file.endsWith(".json"))) {
    const suite = JSON.parse(readFileSync(join(reference, file), "utf8"));
    for (const run of suite.runs) run.machine = { ...run.machine, cpu: "The reader's processor" };
    edit(suite);
    write(`${name}/results/local/${file}`, JSON.stringify(suite));
  }
}

/** Stores what a quick or a filtered run does for the benchmarks that `isKept` rejects. */
function leaveOut(suite, isKept) {
  for (const group of suite.groups) {
    group.measurements = group.measurements.map((measurement) => {
      const { id, name, input, run } = measurement;
      return isKept(measurement, group) ? measurement : { id, name, input, run, skipped: "left out", left_out: true };
    });
  }
}

const listing = (call) => `//! Sums by \`${call}\`.

use std::iter;

pub fn sum(numbers: &[u64], weights: &[u64], offset: u64, limit: u64) -> Result<u64, String> {
    let help = "
# Usage
## Options";
    let total = iter::zip(numbers, weights).map(|(number, weight)| number * weight + offset).sum();
    ${call}(total)
}`;

const MAPS = `/// Finds each key.
pub fn look_up<M: Map>(map: &mut M, keys: &[u64]) -> usize {
    keys.iter().filter(|key| map.contains(key)).count()
}

pub fn fill<M: Map>(keys: &[u64]) -> M {
    keys.iter().collect()
}`;

const suiteText = (suite, groups, run = {}) =>
  JSON.stringify({ format: "benchbook-results", version: 1, suite, runs: [{ tool: "invented", method: "invented", ...run }], groups });
const rounds = (time) => [0.99, 1, 1, 1, 1.01].map((noise) => noise * time);

/** Generic functions with set-ups, also from another build and on three other machines. */
function maps(name) {
  const types = "std::collections::hash::map::HashMap<u64, u64, ahash::random_state::RandomState>";
  const ahash = { name: "ahash", source: "src/maps.rs", item: "look_up", types, set_up: { source: "src/maps.rs", item: "fill", types } };
  const implementations = [ahash, { ...ahash, name: "ahash-native", build: "native" }];
  const measurements = implementations.map(({ name }, n) => ({ id: name, name, input: "1000", run: 0, rounds_ns: rounds(900 - 300 * n) }));
  const builds = [{ rival: { name: "native", adds: "-C target-cpu=native" } }];
  const text = suiteText("maps", [{ name: "maps", implementations, inputs: [{ label: "1000" }], measurements }], { builds });
  for (const shelf of ["reference", "machines/m2-laptop", "machines/build-server", "machines/raspberry-pi"]) write(`${name}/results/${shelf}/maps.json`, text);
  write(`${name}/src/maps.rs`, MAPS);
  return [
    "{{#code ahash, ahash-native in maps}}",
    "{{#compare in maps}}",
    "{{#machines}}",
    "{{#chart machines ahash-native over ahash in maps}}",
    "{{#claim ahash-native is faster than ahash in maps on every machine}}",
    "{{#claims list}}",
  ];
}

/** Metrics and a ranking, in which the last codec lacks an input. */
function codecs(name) {
  const names = ["lz4-flex", "zstd-level-3", "zstd-level-19", "miniz-oxide-level-6", "snap"];
  const labels = ["english-text-from-a-large-corpus", "binary"];
  const metrics = [{ name: "compressed size", unit: "B" }, { name: "set-up time", unit: "ns" }, { name: "set-up memory", unit: "B" }];
  const measure = (name, n, input) => {
    const values = { "compressed size": [6e5, 4e5, 3e5, 4.2e5, 6.1e5][n], "set-up time": 1234 * (n + 1), "set-up memory": 1.5e6 };
    const readings = Object.entries(values).map(([metric, value]) => [metric, { values: [value] }]);
    const time = [1e6, 3e6, 9e7, 2e7, 1.1e6][n] * (1 + n / input.length);
    return { id: `${name}/${input}`, name, input, run: 0, rounds_ns: rounds(time), bytes: 1e6, peak_bytes: 2e6, metrics: Object.fromEntries(readings) };
  };
  const measurements = labels.flatMap((label) => names.map((name, n) => measure(name, n, label))).slice(0, -1);
  const group = { name: "codecs", metrics, implementations: names.map((name) => ({ name })), inputs: labels.map((label) => ({ label })), measurements };
  const builds = [{ used_crates: ["miniz_oxide"], dependencies: { miniz_oxide: "0.8.9", adler2: "2.0.1", "zstd-sys": "2.0.16+zstd.1.5.7" } }];
  write(`${name}/results/reference/codecs.json`, suiteText("codecs", [group], { builds }));
  return ["{{#ranking in codecs}}", "{{#chart `compressed size` against time in codecs}}", "{{#versions in codecs}}"];
}

/** Twelve revisions, of which the seventh doubles the time. */
function history(name) {
  const summary = "Read each token through a buffer of its own, so that an error can name the line and the column where it began";
  const implementations = Array.from({ length: 12 }, (_, n) => ({ name: `c0ffee${n.toString(16)}`, summary }));
  const input = "parse/json/large-document";
  const measurements = implementations.map(({ name }, place) => {
    const in_history = { commit: name, place, is_step: place === 6 };
    return { id: name, name, input, run: 0, rounds_ns: rounds(place < 6 ? 500 : 1000), in_history };
  });
  write(`${name}/results/reference/history.json`, suiteText("history", [{ name: "history", implementations, inputs: [{ label: input }], measurements }]));
  return ["{{#chart history in history}}", "{{#steps in history}}"];
}

/** Nine implementations, `v0` to `v8`; each takes twice as long as the one before. `v1` is stale. */
function invented(name) {
  const names = Array.from({ length: 9 }, (_, n) => `v${n}`);
  const sizes = [1000, 100_000, 30_000_000];
  const measure = (name, n, size) => {
    const cell = { id: `${name}/${size}`, name, input: String(size), run: 0 };
    if (name === "v8" && size > 100_000) return { ...cell, skipped: "too slow" };
    return { ...cell, rounds_ns: rounds(size * 2 ** n) };
  };
  const group = {
    name: "sums",
    implementations: names.map((name) => ({ name, source: `src/${name}.rs`, helpers: name === "v2" ? ["src/aid.rs"] : [] })),
    inputs: sizes.map((size) => ({ label: String(size) })),
    measurements: names.flatMap((name, n) => sizes.map((size) => measure(name, n, size))),
  };
  write(`${name}/results/reference/sums.json`, suiteText("sums", [group], { digests: { v1: "0000000000000000" } }));
  for (const version of names) write(`${name}/src/${version}.rs`, listing(version));
  write(`${name}/src/v7.rs`, Array.from({ length: 90 }, (_, n) => `const C${n}: u8 = ${n};`).join("\n"));
  write(`${name}/src/aid.rs`, "fn helping_hand() {}");
  write(`${name}/book/book.toml`, '[book]\ntitle = "Sums"\n[build]\nbuild-dir = "html"\n[preprocessor.benchbook]\nbefore = ["links"]\n');
  write(`${name}/book/src/SUMMARY.md`, "- [Sums](index.md)\n- [Next](next.md)\n");
  write(`${name}/book/src/next.md`, ["# Next", ...maps(name), ...codecs(name), ...history(name)].join("\n\n"));
  const blocks = [
    "# Sums",
    "{{#suite sums}}",
    "{{#claim v0 is faster than v2 at 1000}}, and {{#time v1 at 1000}}.",
    "{{#chart}}",
    "{{#chart bars at 1000}}",
    "## Code",
    "{{#code v0, v2}}",
    "{{#code v7}}",
    "## Everything",
    "{{#table}}",
    "{{#compare v0, v2 at 1000}}",
    "{{#compare v0, v8 at 30e6}}",
  ];
  write(`${name}/book/src/index.md`, blocks.join("\n\n"));
}

/** hyperfine's results for each of `commands`, on each of `sizes`. */
function imported(name, commands, sizes) {
  const result = (command, n, size) => {
    const times = [1, 1.01, 1.02, 1.03, 1.04, 1.05].map((time) => time * 3 ** n * size);
    return { command: `${command} ${size}`, median: times[3], times, parameters: { size: String(size) } };
  };
  const results = sizes.flatMap((size) => commands.map((command, n) => result(command, n, size)));
  write(`${name}.json`, JSON.stringify({ results }));
  benchbook(".", "init", name, "--from", `${name}.json`);
}

const RECIPES = {
  reference: (name) => benchbook(".", "init", name),
  local: (name) => withLocal(name, () => {}),
  quick: (name) =>
    withLocal(name, (suite) => {
      for (const run of suite.runs) run.quick = true;
      leaveOut(suite, ({ input }, { inputs }) => inputs.slice(0, 2).some(({ label }) => label === input));
    }),
  filtered: (name) => withLocal(name, (suite) => leaveOut(suite, ({ name }, group) => name === group.implementations[0].name)),
  hostile: (name) => imported(name, HOSTILE, [2, 4]),
  wide: (name) => {
    const commands = Array.from({ length: 11 }, (_, n) => `compressor --strategy=${"abcdefghijk"[n]}`);
    imported(name, commands, Array.from({ length: 14 }, (_, n) => 2 ** (n + 1)));
  },
  invented,
};

const built = {};

/** Each page's URL by its path in the book. */
export function notebook(name) {
  if (!built[name]) {
    RECIPES[name](name);
    const folder = dirname(benchbook(name, "build").trim().split("\n").at(-1));
    // The 404 page is for a web server, and the table of contents is a frame.
    const isPage = (file) => file.endsWith(".html") && !["404.html", "toc.html"].includes(file);
    const manual = existsSync(join(folder, "docs")) ? readdirSync(join(folder, "docs")).map((file) => `docs/${file}`) : [];
    const files = [...readdirSync(folder), ...manual].filter(isPage);
    built[name] = Object.fromEntries(files.map((file) => [file, pathToFileURL(join(folder, file)).href]));
  }
  return built[name];
}
