import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { By, Key, serve } from "./browser.mjs";
import { courseTitle, folder, visit } from "./site.mjs";

const site = visit();

test("every page shows its run with no compiler, before and after its prediction", async () => {
  const { page } = site;
  await site.go();
  const lessons = await page.run(() =>
    [...document.querySelectorAll(".lesson h3 a")].map(({ hash }) => hash.split("/")[2]),
  );
  assert.ok(lessons.length >= 27);
  for (const lesson of lessons) {
    assert.deepEqual(
      await page.run(async (name) => {
        const seen = (selector) =>
          [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length > 0);
        const idle = async () => {
          do await new Promise((resolve) => setTimeout(resolve, 4));
          while (document.body.classList.contains("busy"));
        };
        const faults = [];
        for (let number = 1; number === 1 || number <= seen("a.dot").length; ++number) {
          location.hash = `#/lesson/${name}/${number}`;
          await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
          await idle();
          seen("button")
            .find((each) => each.textContent === "Show me")
            ?.click();
          await idle();
          faults.push(
            ...seen(
              ".trouble, [data-kind=problems], [data-kind=stopped], .side p.box.error, .diagram g:first-child:empty",
            ).map((each) => `${number}: ${each.textContent}`),
          );
          if (seen(".figure").some((each) => each.textContent === "…")) faults.push(`${number}: a figure is missing`);
          if (seen(".made-by").some((each) => each.textContent.includes("clang")))
            faults.push(`${number}: it took clang`);
        }
        return faults;
      }, lesson),
      [],
      lesson,
    );
  }
});

test("a slider runs the kernel again at any of its values, and Shuffle in another order", async () => {
  const { page } = site;
  await site.go("#/lesson/atomics/2");
  await (await page.control("threads")).sendKeys(Key.ARROW_RIGHT.repeat(5));
  await page.see(".side", /Here 13 threads leave/);
  await site.go("#/lesson/barriers/6");
  const [, right, given] = /right total is (\d+), and this schedule gives (\S+)\./.exec(await page.text(".side"));
  assert.equal(given, right);
  await page.press("Shuffle");
  await page.see(".side", /Order: /);
  assert.doesNotMatch(await page.text(".side"), new RegExp(`schedule gives ${right}\\.`));
});

test("a wrong guess does not give the answer away", async () => {
  const { page } = site;
  await site.go("#/lesson/where_data_lives/3");
  assert.equal(await (await page.control("Check")).isEnabled(), false);
  const field = await page.control("Your prediction");
  await field.sendKeys("many", Key.ENTER);
  await page.settle();
  assert.equal(await page.text(".miss, .outcome"), "");
  await field.sendKeys(Key.BACK_SPACE.repeat(4), "200", Key.ENTER);
  await page.see(".question", /Not quite\. That is too high/);
  assert.doesNotMatch(await page.text(".question"), /100/);
  assert.equal(await page.text(".diagram"), "");
  await page.press("Show me");
  await page.see(".outcome", /Answer: 100/);
  await page.keys("]");
  assert.equal(await page.run(() => document.querySelector(".chooser input").value), "1");
});

test("the keyboard reaches a cell, and asks where its value came from", async () => {
  const { page } = site;
  await site.go("#/lesson/reduction_tree/4");
  await page.run(() => document.querySelector(".diagram .picture").focus());
  await page.keys(Key.ARROW_DOWN, Key.ARROW_RIGHT);
  await page.see("#tip", /cell\[0\]/);
  await page.keys(Key.ENTER);
  await page.see(".origin", /Where did this value come from\?[^]*cell\[0\]/);
});

test("in Present mode one key gives the answer and then turns the page", async () => {
  const { page } = site;
  await site.go("#/lesson/reduction_tree/2");
  await page.press("Present");
  await page.keys(Key.PAGE_DOWN);
  await page.see(".outcome", /Answer: /);
  await page.keys(Key.PAGE_DOWN);
  await page.see(".turning", /Page 3 of/);
  await page.keys(Key.ESCAPE);
  await page.see(".bar", /Playground/);
});

test("the short route skips the other lessons", async () => {
  const { page } = site;
  await site.go();
  await page.press("Short route");
  await page.see(".welcome", /6 lessons/);
  await site.go("#/lesson/host_and_device/10");
  await page.press("Next lesson");
  await page.see(".where", /^2\. One loop/);
});

test("progress from the site of recordings carries over", async () => {
  const { page } = site;
  const done = ["host_and_device/Your first kernel", "host_and_device/Same code, different cells"];
  await page.run(
    (key, text) => localStorage.setItem(key, text),
    `warpwalk: ${courseTitle}`,
    JSON.stringify({ version: 1, done, theme: "dark" }),
  );
  await site.go();
  await page.see(".welcome", /Continue: 1a[^]* 2 of \d+ pages done/);
  assert.ok(await page.run(() => document.documentElement.classList.contains("dark")));
  await (await page.driver.findElement(By.id("resume"))).click();
  await page.see("h1", /Two kinds of processor/);
});

test("damaged progress is set aside, and not lost", async () => {
  const { page } = site;
  await page.run((key) => localStorage.setItem(key, "{cut"), `warpwalk progress: ${courseTitle}`);
  await site.go("#/lesson/one_loop/1");
  await page.see(".trouble", /damaged/);
  assert.ok((await page.run(() => Object.values(localStorage))).includes("{cut"));
});

test("the glossary puts the very term first, and says when it has none", async () => {
  const { page } = site;
  await site.go("#/glossary");
  const search = await page.control("Search the glossary");
  await search.sendKeys("Warp");
  assert.equal((await page.text("dt")).split("\n")[0], "warp");
  await search.sendKeys("zzz");
  await page.see(".welcome", /No term matches/);
});

test("a page that the course lacks gives the map and a message", async () => {
  await site.go("#/lesson/barriers/99");
  await site.page.see(".trouble", /no such page/);
  await site.page.see(".welcome", /Start/);
});

test("at 390 px the diagram, the current line and the buttons share a screen", async () => {
  const { page } = site;
  await page.emulate(390, 664, true);
  try {
    await site.go("#/lesson/barriers/6");
    await page.press("Step back");
    await page.press("Step back");
    const { outside, small, overflow } = await page.run(() => {
      document.querySelector(".screen").scrollIntoView();
      const within = (selector, outer) => {
        const { top, bottom, height } = document.querySelector(selector).getBoundingClientRect();
        return height > 0 && top >= outer.top - 1 && bottom <= outer.bottom + 1;
      };
      const screen = { top: 0, bottom: innerHeight };
      return {
        outside: [".diagram .picture", ".line.current", ".transport"]
          .filter((each) => !within(each, screen))
          .concat(
            within(".line.current", document.querySelector(".source .lines").getBoundingClientRect())
              ? []
              : ["scrolled away"],
          ),
        small: [...document.querySelectorAll("button, .button, input, .bar a")]
          .filter(({ offsetWidth, offsetHeight }) => offsetWidth > 0 && Math.min(offsetWidth, offsetHeight) < 38)
          .map((each) => each.outerHTML),
        overflow: document.documentElement.scrollWidth - innerWidth,
      };
    });
    assert.deepEqual({ outside, small, overflow }, { outside: [], small: [], overflow: 0 });
  } finally {
    await page.emulate(1440, 860);
  }
});

test("from file:// a lesson opens and steps", async () => {
  const { page } = site;
  await page.open(`${pathToFileURL(path.join(folder, "index.html"))}#/lesson/host_and_device/1`);
  await page.press("Step forward");
  await page.see(".caption", /y\[0\] = .*13/);
});

test("after one visit it works with no server, and has asked for nothing elsewhere", async () => {
  const { page } = site;
  const own = await serve(folder);
  try {
    await page.open(own.address);
    await page.see("#offline", /lessons now work with no connection/);
    await page.press("Keep the compiler now");
    await page.see("#offline", /has all of the site/);
    const asked = await page.run(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.deepEqual(
      asked.filter((name) => !name.replace(/^blob:/, "").startsWith(own.address)),
      [],
    );
  } finally {
    await own.stop();
  }
  await page.driver.get("about:blank");
  await page.open(`${own.address}#/lesson/banks/3`);
  await page.see(".where", /^15\./);
  await page.press("Playground");
  await page.press("Run");
  await page.see(".made-by", /clang/);
});
