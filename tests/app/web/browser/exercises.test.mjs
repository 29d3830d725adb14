import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { By, until } from "./browser.mjs";
import { checkoutText, visit } from "./site.mjs";

const site = visit();
const squares = "#/lesson/one_loop/10";
const solution = checkoutText("lessons/exercises/one_thread_each/solution.cu");
const slow = solution.replace(
  "  y[i]",
  "  for (int a = 0; a < 900000; ++a)\n    for (int b = 0; b < 900000; ++b) y[i] = b;\n  y[i]",
);

test("a failing run opens at its step, and the editor shows that line", async () => {
  const { page } = site;
  await site.go(squares);
  await page.paste(solution.replace("y[i] =", "y[i + 1] ="));
  await page.press("Grade");
  await page.see(".verdict", /out-of-bounds, line 3/);
  await page.see(".cm-line.current", /y\[i \+ 1\]/);
});

test("a compiler's error is at its line, and pasted quotes can be repaired", async () => {
  const { page } = site;
  await site.go(squares);
  await page.paste(solution.replace("threadIdx.x", "threadIdx.x \u2013 0"));
  await page.press("Grade");
  await page.see(".verdict", /line 2[^]*en dash/);
  await page.press("Repair");
  await page.press("Grade");
  await page.see(".verdict", /Passed/);
});

test("Stop ends a long run, and what was typed meanwhile survives it and a reload", async () => {
  const { page } = site;
  await site.go(squares);
  await page.paste(slow);
  await (await page.control("Grade")).click();
  await page.see(".activity", /Grading/);
  await page.paste(`${solution}// One\n`);
  await page.press("Stop");
  await page.see(".verdict", /Not graded yet/);
  assert.equal(await page.editorText(), `${solution}// One\n`);

  await page.paste(slow);
  await (await page.control("Grade")).click();
  await page.see(".activity", /Grading/);
  await page.paste(`${solution}// Two\n`);
  await page.reload();
  assert.equal(await page.editorText(), `${solution}// Two\n`);
  assert.equal(await page.find("Swap to it"), null);
});

test("two tabs keep each other's answers and progress", async () => {
  const { page } = site;
  await site.go(squares);
  const first = await page.driver.getWindowHandle();
  await page.driver.switchTo().newWindow("tab");
  await site.go(squares);
  await page.paste("// The second tab's\n");
  await page.settle();
  await site.go("#/lesson/one_loop/1");
  await page.driver.close();
  await page.driver.switchTo().window(first);
  await page.paste("// The first tab's\n");
  await page.press("Swap to it");
  assert.equal(await page.editorText(), "// The second tab's\n");
  await page.press("Swap to it");
  assert.equal(await page.editorText(), "// The first tab's\n");
  await page.control("Page 1: The loop you know, done");
});

test("after Stop the editor's own text is graded, and another tab's is kept", async () => {
  const { page } = site;
  await site.go(squares);
  await page.paste(slow);
  await page.settle();
  const first = await page.driver.getWindowHandle();
  await page.driver.switchTo().newWindow("tab");
  await site.go(squares);
  await page.paste("// The second tab's\n");
  await page.settle();
  await page.driver.close();
  await page.driver.switchTo().window(first);
  await (await page.control("Grade")).click();
  await page.see(".activity", /Grading/);
  await page.press("Stop");
  await page.paste(solution);
  await page.press("Grade");
  await page.see(".verdict", /Passed/);
  await page.press("Swap to it");
  assert.equal(await page.editorText(), "// The second tab's\n");
});

test("progress goes to the desktop and comes back as a file", async () => {
  const { page } = site;
  await site.go(squares);
  await page.paste(solution);
  await page.press("Grade");
  await page.press("Course");
  await page.press("Save it as a file");
  const [saved, exported] = ["Downloads/warpwalk-progress.json", "exported.json"].map((name) =>
    path.join(page.home, name),
  );
  await until("the download", () => fs.existsSync(saved));
  const desktop = (...words) =>
    execFileSync(path.resolve(process.env.WARPWALK), ["progress", ...words], {
      env: { XDG_DATA_HOME: page.home },
      stdio: "pipe",
    });
  desktop("--import", saved);
  desktop("--export", exported);

  await page.run(() => localStorage.clear());
  await page.reload();
  await page.see(".welcome", / 0 of \d+ pages done/);
  const chooser = await page.driver.findElement(By.css(".keeping input[type=file]"));
  fs.writeFileSync(saved, "[1]");
  await chooser.sendKeys(saved);
  await page.see(".trouble", /warpwalk-progress\.json: /);
  await chooser.sendKeys(exported);
  await page.see(".welcome", / 1 of \d+ pages done/);
  await site.go(squares);
  assert.equal(await page.editorText(), solution);
});

test("an exercise with host code says so, and its lesson can be finished without it", async () => {
  const { page } = site;
  await site.go("#/lesson/why_loops_wait/11");
  await page.see(".verdict", /needs warpwalk on a computer/);
  assert.equal(await page.find("Grade"), null);
  assert.equal((await fetch(await (await page.control("Install warpwalk")).getAttribute("href"))).status, 200);
  for (let number = 1; number <= 10; ++number) {
    await site.go(`#/lesson/why_loops_wait/${number}`);
    if (await page.find("Show me")) await page.press("Show me");
  }
  await page.press("Course");
  await page.see(".lesson.finished", /20b/);
});
