// A new student's way from the map to a passed exercise, in each engine.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Key } from "./browser.mjs";
import { checkoutText, visit } from "./site.mjs";

for (const kind of ["chromium", "firefox", "webkit"]) {
  describe(kind, () => {
    const site = visit(kind);

    test("from the map to a passed exercise", async () => {
      const { page } = site;
      await site.go();
      await page.press("Start");
      await page.see("h1", /Your first kernel/);
      await page.see(".made-by", /NVRTC/);
      assert.doesNotMatch(await page.text(".diagram svg"), /13/);
      await page.keys(Key.ARROW_RIGHT);
      await page.see(".caption", /y\[0\] = .*13/);
      await page.see(".diagram svg", /13/);

      await page.press("Next page");
      await page.press("y[5]");
      await page.press("Check");
      await page.see(".outcome", /^Right: y\[5\]/);

      await page.press("Page 10: Your turn: write a kernel");
      const solution = checkoutText("lessons/exercises/add_two_numbers/solution.cu");
      await page.paste(solution.replace("+", "-"));
      await page.press("Grade");
      await page.see(".verdict", /Not yet: run 1 of \d+ fails[^]*wrong result/);
      await page.see(".made-by", /clang/);
      await page.paste(solution);
      await page.press("Grade");
      await page.see(".verdict", /Passed/);

      await page.reload();
      await page.see(".side", /Exercise: passed/);
      assert.equal(await page.editorText(), solution);
      await page.press("Course");
      await page.see(".welcome", /Continue: 1a\. Host and device[^]* 3 of \d+ pages done/);
    });
  });
}
