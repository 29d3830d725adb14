import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Key, root } from "./browser.mjs";
import { checkoutText, visit } from "./site.mjs";

const site = visit();

const racy = `__global__ void shift(int* x) {
  __shared__ int cell[64];
  cell[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = cell[(threadIdx.x + 1) % blockDim.x];
}
`;

const program = `#include <iostream>
#include <vector>
#include "scale.h"
__global__ void scale(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= FACTOR;  // Größe
}
int main() {
  const int n = 1000;
  std::vector<float> host(n, 1);
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemcpy(x, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  scale<<<(n + 127) / 128, 128>>>(x, n);
  std::cout << "done";
}
`;

const linkOf = (kernel) => gzipSync(JSON.stringify(kernel)).toString("base64url");
const valueOf = async (name) => (await site.page.control(name)).getAttribute("value");

test("a pasted kernel's race is found, shown going wrong, and fixed", async () => {
  const { page } = site;
  await site.go("#/playground");
  await page.paste(racy);
  await page.press("Run");
  await page.see(".finding", /race/);
  await page.see("#origin", /guess/);
  await page.press("Show it going wrong");
  await page.see(".orders", /order/);
  await page.press("Close other orders");
  await page.press("Find a barrier");
  await page.press("Apply the fix");
  await page.see(".status", /No findings/);
  assert.match(await page.editorText(), /x\[threadIdx\.x\];\s+__syncthreads\(\);/);
});

test("an error that a guessed launch may have caused waits until the user has seen that launch", async () => {
  const { page } = site;
  await site.go("#/playground");
  await page.paste("__global__ void far(int* x) { x[threadIdx.x + 100000] = 1; }\n");
  await page.press("Run");
  await page.see(".stage", /guess/);
  assert.equal(await page.text(".finding"), "");
  await page.press("Run this launch anyway");
  await page.see(".finding", /out-of-bounds/);
  await (await page.control("Launch")).sendKeys(Key.chord(Key.CONTROL, "a"), "<<<4,64>>>", Key.ENTER);
  await page.see(".stage", /Launch takes flags/);
});

test("a dropped program, saved on Windows, runs as its source launches it", async () => {
  const { page } = site;
  await site.go("#/playground");
  await page.drop({
    "Größe ändern (一).CU": Buffer.from(`\ufeff${program.replaceAll("\n", "\r\n")}`, "utf16le"),
    "scale.h": "#define FACTOR 3\n",
  });
  await page.see("#origin", /line 14/);
  assert.match(await valueOf("Launch"), /--grid 8 --block 128 .*n=1000/);
  assert.equal(await page.editorText(), program);
  await page.see(".status", /No findings/);
});

test("a link holds the source, the launch and the step, and leaves one's own kernel alone", async () => {
  const { page } = site;
  await site.go("#/playground");
  await page.paste(racy);
  await (
    await page.control("Launch")
  ).sendKeys(Key.chord(Key.CONTROL, "a"), "--block 48 --arg 'x=iota(48)'", Key.ENTER);
  await page.settle();
  await page.press("Step forward");
  await page.press("Memory");
  await page.press("Share");
  const [link, frame] = [await valueOf("Link"), await valueOf("To embed it in a page")];
  await page.press("Close");
  await page.paste("// Mine\n");

  await page.open(link);
  await page.see(".position", /Step 2 of/);
  await page.see(".tabs [aria-pressed=true]", /Memory/);
  await page.see(".diagram svg", /int\[48\]/);
  assert.equal(await page.editorText(), racy);
  await page.press("Playground");
  assert.equal(await page.editorText(), "// Mine\n");

  await page.driver.get(`${site.server.address}installing.html`);
  await page.run((markup) => document.body.insertAdjacentHTML("afterbegin", markup), frame);
  await page.driver.switchTo().frame(0);
  await page.see(".position", /Step 2 of/);
  assert.equal(await page.text(".bar"), "");
  await page.driver.switchTo().defaultContent();
});

test("a link and a stored kernel of version 1 open", async () => {
  const { page } = site;
  const { link, stored } = JSON.parse(checkoutText("tests/app/web/browser/fixtures/kernel_version1.json"));
  await page.run((entries) => Object.assign(localStorage, entries), stored);
  await site.go("#/playground");
  await page.see(".output", /thread 3 has 30/);
  await site.go(link);
  await page.see(".position", /Step 2 of/);
  await page.see(".output", /thread 3 has 30/);
});

test("a link that is damaged, too large or newer is refused, and one's own kernel stays", async () => {
  const { page } = site;
  await site.go("#/playground");
  await page.paste("// Mine\n");
  const kernel = { version: 1, input: "k.cu", source: racy, flags: "", files: {} };
  for (const [link, cause] of [
    [linkOf(kernel).slice(0, -9), /damaged/],
    ["%%%", /damaged/],
    [linkOf({ ...kernel, source: 7 }), /damaged/],
    [linkOf({ ...kernel, files: { "/site/input": "x" } }), /damaged/],
    [linkOf({ ...kernel, source: " ".repeat(5 << 20) }), /too much/],
    [linkOf({ ...kernel, version: 2 }), /newer/],
  ]) {
    await site.go(`#/run/${link}`);
    await page.see(".trouble", cause);
    assert.equal(await page.editorText(), "// Mine\n");
  }
});

test("what a link holds stays text", async () => {
  const { page } = site;
  const markup = "<img src=x class=planted onerror=document.title=1>";
  const source = `// ${markup}\n__global__ void k(int* x) { printf("${markup}"); x[1] = 0; /* </text>${markup} */ }\n`;
  await site.go(
    `#/run/${linkOf({ version: 1, input: `${markup}.cu`, source, flags: "--block 1 --arg 'x=[0]'", files: { [`${markup}.h`]: "" } })}`,
  );
  await page.see(".output", /<img src=x/);
  await page.see("h1", /<img src=x/);
  for (const view of "123456789") await page.keys(view);
  await site.go(`#/run/${linkOf({ version: 1, input: "k.cu", source: `#error ${markup}`, flags: "", files: {} })}`);
  await page.see(".stage", /<img src=x/);
  assert.equal(await page.run(() => document.querySelectorAll(".planted").length), 0);
});

test("a dropped trace opens with its device's name, and a damaged one is refused", async () => {
  const { page } = site;
  const trace = fs.readFileSync(path.join(root, "assets/traces/blocks_on_sms.wwt"));
  await site.go("#/playground");
  await page.paste("// Mine\n");
  await page.drop({ "run.wwt": trace });
  await page.see(".made-by", /Recorded earlier, on NVIDIA/);
  await page.drop({ "run.wwt": trace.subarray(0, trace.length - 40) });
  await page.see(".stage", /run\.wwt[^]*cut short/);
  await page.drop({ "photo.cu": Buffer.from([0x89, 0x50, 0, 0, 1]) });
  await page.see(".trouble", /photo\.cu: this is not a text file/);
  await page.reload();
  assert.equal(await page.editorText(), "// Mine\n");
});

test("a lesson's kernel opens for editing, with its sliders", async () => {
  const { page } = site;
  await site.go("#/lesson/reduction_tree/4");
  await page.press("Edit this kernel");
  await page.see(".made-by", /NVRTC/);
  assert.match(await valueOf("Launch"), /--set threads=8/);
  await page.paste((await page.editorText()).replace("+= cell", "*= cell"));
  await page.press("Run");
  await page.see(".made-by", /clang/);
});

test("Speed and Code have ptxas's figures for the site's kernel, and say that an edited one has none", async () => {
  const { page } = site;
  const hasLoaded = (part) =>
    page.run(
      (name) => performance.getEntriesByType("resource").some((each) => each.name.includes(name)),
      `parts/${part}`,
    );
  await site.go("#/lesson/reduction_tree/4");
  await page.reload();
  assert.equal(await hasLoaded("code-"), false);
  await page.press("Speed");
  await page.see(".diagram svg", /on an H100[^]*µs/);
  assert.doesNotMatch(await page.text(".diagram svg"), /guess/);
  await page.press("Edit this kernel");
  await page.press("Code");
  await page.see(".diagram svg", /ld\.(global|shared)[^]*LD[GS]/);
  assert.deepEqual([await hasLoaded("code-"), await hasLoaded("clang-")], [true, false]);

  await page.paste((await page.editorText()).replace("+= cell", "*= cell"));
  await page.press("Run");
  await page.see(".diagram svg", /ld\.(global|shared)/);
  await page.see(".diagram svg", /no SASS/);
  await page.press("Speed");
  await page.see(".diagram svg", /Registers are a guess/);
  await page.press("Timing");
  await page.see(".diagram svg", /µs/);
});

test("the module checks a kernel in a page", async () => {
  await site.page.driver.get(`${site.server.address}installing.html`);
  const kinds = await site.page.run(async (source) => {
    const { check } = await import(new URL("warpwalk.mjs", location.href));
    return (
      await check({ files: { "k.cu": source }, args: ["k.cu", "--block", "64", "--arg", "x=iota(64)"] })
    ).findings.map(({ kind }) => kind);
  }, racy);
  assert.ok(kinds.includes("race"));
});
