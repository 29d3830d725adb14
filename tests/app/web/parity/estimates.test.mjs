// The site's module gives the native estimate of a shipped kernel, and nearly that of an edited one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { changed, checkout, inFolder, native, site } from "./builds.mjs";
import { assertSameReport } from "./comparison.mjs";

async function estimates({ files = {}, args, card = "h100" }) {
  const [text, got] = await Promise.all([
    inFolder(files, (folder) => native(["estimate", "--json", "--card", card, ...args], folder)),
    site.estimate({ files, args, card }),
  ]);
  const wanted = JSON.parse(text);
  assert.equal(got.card, wanted.card);
  assert.equal(got.launches.length, wanted.launches.length);
  return wanted.launches.map((launch, k) => [launch, got.launches[k]]);
}

function assertWithin(factor, wanted, got) {
  const ratio = got.estimate_us / wanted.estimate_us;
  assert.ok(ratio <= factor && ratio >= 1 / factor, `${got.kernel}: ${got.estimate_us} µs, not ${wanted.estimate_us}`);
}

for (const [name, card] of [
  ["sum_tree", "h100"],
  ["product_tiled", "h200"],
]) {
  test(`estimates/${name} is the native one`, async () => {
    for (const [wanted, got] of await estimates({ args: [name], card })) {
      assert.ok(got.assembled);
      // The two C libraries may round a logarithm differently.
      assertWithin(1 + 1e-9, wanted, got);
      for (const field of Object.keys(got)) if (field !== "estimate_us") assert.equal(got[field], wanted[field], field);
    }
  });
}

test("estimates/another card's has no register count", async () => {
  for (const [wanted, got] of await estimates({ args: ["sum_tree"], card: "t4" })) {
    assert.deepEqual([got.optimised, got.assembled], [true, false]);
    assertWithin(1.3, wanted, got);
  }
});

for (const name of ["sum_tree", "product_tiled"]) {
  test(`estimates/${name}, edited, is near the native one`, async () => {
    const read = (file) => readFileSync(join(checkout, "kernels/catalog/course", file), "utf8");
    const text = read(`${name}.json`);
    const { source } = JSON.parse(text);
    const files = { "own.json": text, [source]: changed(read(source)) };
    for (const [wanted, got] of await estimates({ files, args: ["own.json"] })) {
      assert.deepEqual([got.optimised, got.assembled], [true, false]);
      assertWithin(1.3, wanted, got);
    }
  });
}

test("estimates/a shipped kernel's optimised costs are the native ones", async () => {
  const args = ["sum_modulo", "--costs"];
  assertSameReport(await native(["check", "--json", "--device", "cpu", ...args]), String(await site.check({ args })));
});

test("estimates/a note on a cost follows clang's optimised build", async () => {
  const source = `__global__ void k(float4* x) {
    x[threadIdx.x].x = 1, x[threadIdx.x].y = 2, x[threadIdx.x].z = 3, x[threadIdx.x].w = 4;
  }`;
  const kindsIn = async (text) => {
    const { findings } = await site.check({
      files: { "k.cu": text },
      args: ["k.cu", "--block", "32", "--arg", "x=zeros(32)"],
    });
    return findings.map(({ kind }) => kind);
  };
  assert.deepEqual(await kindsIn(source), []);
  assert.deepEqual(await kindsIn(source.replace("float4", "volatile float4")), ["uncoalesced"]);
});

test("estimates/what clang cannot optimise is estimated from its debug build, and says so", async () => {
  const files = {
    "k.cu": "__global__ void k(long* x) { __int128 a = __int128(x[0]) * x[1]; x[2] = (a < 0 ? -a : a) >> 64; }",
  };
  const { launches } = await site.estimate({ files, args: ["k.cu", "--block", "1", "--arg", "x=iota(3)"] });
  assert.equal(launches[0].optimised, false);
  assert.ok(launches[0].estimate_us > 0);
});
