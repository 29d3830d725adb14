// What the site's module takes, gives and refuses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { checkNatively, checkOnSite, inFolder, native, site } from "./builds.mjs";

const kernel = (body) => `__global__ void k(unsigned long long* x) {\n  ${body}\n}\n`;
const jobOf = (source, more = {}) => ({
  files: { "k.cu": source, ...more },
  args: ["k.cu", "--block", "2", "--arg", "x=zeros(2)"],
});

test("gives parsed JSON, whose text keeps all 64 bits", async () => {
  const report = await site.check(jobOf(kernel("x[threadIdx.x] = threadIdx.x - 1ull;")));
  assert.equal(report.buffers.x[1], 0);
  assert.match(String(report), /"x": \[18446744073709551615,0\]/);
});

test("takes the flags of the command", async () => {
  const args = ["block_dot", "--set", "n=5", "--schedule", "reverse", "--origin", "total[0]"];
  assert.equal(await checkOnSite({ args: ["check", "--json", ...args] }), await checkNatively({ args }));
});

test("opens a trace that the native program saved", async () => {
  const trace = await inFolder({}, async (folder) => {
    await native(["record", "dot_barrier_missing", "--device", "cpu", "-o", "run.wwt"], folder);
    return new Uint8Array(readFileSync(join(folder, "run.wwt")));
  });
  const [wanted, got] = await Promise.all([
    inFolder({ "run.wwt": trace }, (folder) => native(["check", "--json", "run.wwt"], folder)),
    checkOnSite({ files: { "run.wwt": trace }, args: ["run.wwt"] }),
  ]);
  assert.equal(got, wanted);
});

test("rejects with the command's message", async () => {
  for (const args of [["block_dot", "--blok", "2"], ["block_dott"], ["block_dot", "--set", "n=0"]]) {
    const { message } = await checkNatively({ args }).catch((error) => error);
    await assert.rejects(site.check({ files: {}, args }), { message });
  }
});

test("names the line that does not compile, and works afterwards", async () => {
  await assert.rejects(site.check(jobOf(kernel("*x = none;"))), /k\.cu:2: .*none/);
  assert.deepEqual((await site.check(jobOf(kernel("x[threadIdx.x] = 3;")))).buffers.x, [3, 3]);
});

test("sees only the files of the call", async () => {
  const source = `#include "own.cuh"\n${kernel("x[threadIdx.x] = value;")}`;
  for (const value of [4, 5]) {
    const report = await site.check(jobOf(source, { "own.cuh": `constexpr int value = ${value};\n` }));
    assert.deepEqual(report.buffers.x, [value, value]);
  }
  await assert.rejects(site.check(jobOf(source)), /own\.cuh/);
});

test("keeps calls apart that are made at once", async () => {
  const reports = await Promise.all([6, 7].map((value) => site.check(jobOf(kernel(`x[threadIdx.x] = ${value};`)))));
  assert.deepEqual(
    reports.map(({ buffers }) => buffers.x[0]),
    [6, 7],
  );
});
