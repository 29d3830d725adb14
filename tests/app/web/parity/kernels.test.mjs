// The site's module gives the native buffers and findings.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { test } from "node:test";

import { changed, checkNatively, checkOnSite, checkout, native, testProgram } from "./builds.mjs";
import { assertCompilersAgree, assertSameReport, listed, results, resultsAndWords } from "./comparison.mjs";

const takesAll = Boolean(process.env.WARPWALK_ALL_SUBJECTS);
const read = (...path) => readFileSync(join(checkout, ...path), "utf8");

function filesIn(folder, ending) {
  const names = readdirSync(join(checkout, folder), { recursive: true }).filter((name) => name.endsWith(ending));
  assert.notEqual(names.length, 0, `${folder} has no ${ending} file`);
  return names;
}

// By the name, so that a new subject does not move the others in or out.
const isInSample = (name) => takesAll || [...name].reduce((sum, c) => sum + c.charCodeAt(0), 0) % 4 === 1;

function jobOfLaunchFile(file) {
  const text = read(file);
  const { source } = JSON.parse(text);
  return { files: { "own.json": text, [source]: changed(read(dirname(file), source)) }, args: ["own.json"] };
}

// With its launch file, or with the first launch of its header.
function jobOfSource(folder, name) {
  const launchFile = join(folder, `${name}.json`);
  if (existsSync(join(checkout, launchFile))) return jobOfLaunchFile(launchFile);
  const source = read(folder, `${name}.cu`);
  const files = { [`${name}.cu`]: changed(source) };
  for (const [, header] of source.matchAll(/^#include "(.+)"/gm)) files[header] = read(folder, header);
  return { files, args: [`${name}.cu`, ...source.match(/^\/\/ launch: (.+)/m)[1].split(" ")] };
}

const sourcesIn = (folder) => filesIn(folder, ".cu").map((file) => basename(file, ".cu"));

const launchFiles = filesIn("kernels/catalog", ".json");
for (const { name } of JSON.parse(await native(["list", "--json"])).kernels) {
  test(`catalog/${name}`, async () => {
    // The PTX is the same, so the whole report must be.
    const [wanted, got] = await Promise.all([checkNatively({ args: [name] }), checkOnSite({ args: [name] })]);
    assertSameReport(wanted, got);
    if (!isInSample(name)) return;
    const file = join(
      "kernels/catalog",
      launchFiles.find((path) => basename(path, ".json") === name),
    );
    await assertCompilersAgree(`catalog/${name}`, jobOfLaunchFile(file), resultsAndWords, wanted);
  });
}

for (const [group, aspects] of Object.entries({ cases: resultsAndWords, corpus: results })) {
  for (const name of sourcesIn(`tests/${group}`)) {
    const subject = `${group}/${name}`;
    test(subject, () => assertCompilersAgree(subject, jobOfSource(`tests/${group}`, name), aspects));
  }
}

test("at least 85 kernels of the corpus agree", () => {
  const agrees = (name) => listed(`corpus/${name}`).every((aspect) => aspect === "rounding");
  assert.ok(sourcesIn("tests/corpus").filter(agrees).length >= 85);
});

for (const seed of takesAll ? "123456" : "12") {
  test(`random/${seed}`, async () => {
    const [, launches, source] = (await testProgram("print_random_kernels", [seed])).match(/(.*?)\n(.*)/s);
    const job = { files: { "random.json": launches, "random.cu": source }, args: ["random.json"] };
    // Their variables are left out, since the bits between bit-fields may hold anything.
    await assertCompilersAgree(`random/${seed}`, job, { buffers: ({ buffers }) => [...buffers.out] });
  });
}
