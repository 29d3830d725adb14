// node site_benchmark.mjs SITE WARPWALK ENVIRONMENT: holds the site to its targets, in Chromium. docs/performance.md has the method.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { Browser, root, serve } from "../app/web/browser/browser.mjs";

const [site, warpwalk, environment] = process.argv.slice(2).map((each) => path.resolve(each));
const dot = fs.readFileSync(path.join(root, "kernels/catalog/block_dot.cu"), "utf8");
const dotMain = `int main() {
  float* x = nullptr;
  if (cudaMallocManaged(&x, 33 * sizeof(float)) != cudaSuccess) return 0;
  block_dot<<<2, 8, 32>>>(x, x + 16, 16, x + 32);
  return cudaDeviceSynchronize();
}`;

function report(what, value, most) {
  console.log(`${value <= most ? "ok    " : "MISSED"} ${what}: ${value.toPrecision(3)}, at most ${most}`);
  if (value > most) process.exitCode = 1;
}

async function medianOf(count, measure) {
  const values = [];
  for (let k = 0; k < count; ++k) values.push(await measure(k));
  return values.sort((a, b) => a - b)[count >> 1];
}

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** From the event until the engine is idle and the page laid out. */
const timeOf = (page, name, value) =>
  page.run(
    async (wanted, position) => {
      const control = [...document.querySelectorAll("button, input")].find(
        (each) => each.offsetParent && (each.ariaLabel ?? each.textContent) === wanted,
      );
      const start = performance.now();
      const idle = new Promise((resolve) =>
        new MutationObserver((_, observer) => {
          if (document.body.classList.contains("busy")) return;
          observer.disconnect();
          resolve();
        }).observe(document.body, { attributes: true }),
      );
      if (position === null) control.click();
      else Object.assign(control, { value: position }).dispatchEvent(new Event("input"));
      await idle;
      document.body.getBoundingClientRect();
      return performance.now() - start;
    },
    name,
    value ?? null,
  );

/** Of the largest of the browser's renderers, which holds the page and its worker. */
function megabytesOf(page) {
  const sizes = fs
    .readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((id) => {
      try {
        const command = fs.readFileSync(`/proc/${id}/cmdline`, "utf8");
        return command.includes("--type=renderer") && command.includes(page.home)
          ? [Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, "utf8"))[1])]
          : [];
      } catch {
        return [];
      }
    });
  return (Math.max(...sizes) * 1024) / 1e6;
}

const server = await serve(site);
const page = await Browser.start("chromium");
try {
  await page.open(`${server.address}#/lesson/reduction_tree/4`);
  const loaded = await page.run(() =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .filter((name) => name.startsWith("http")),
  );
  const files = new Set(["/index.html", ...loaded.map((name) => new URL(name).pathname)]);
  report(
    "MB before a lesson's first picture, gzipped",
    [...files].reduce((sum, file) => sum + gzipSync(fs.readFileSync(site + file)).length, 0) / 1e6,
    2.5,
  );
  report("ms for a lesson's step", await medianOf(17, () => timeOf(page, "Step back")), 16.7);
  report("ms for a lesson's slider", await medianOf(31, (k) => timeOf(page, "threads", (k + 2) % 4)), 50);

  await page.open(`${server.address}#/lesson/reduction_tree/12`);
  for (let k = 0; k < 5; ++k) {
    await page.paste(`${await page.editorText()}// ${k}`);
    await page.press("Grade");
  }
  report("MB at most, for a lesson whose exercise was graded five times", megabytesOf(page), 600);

  await page.open(`${server.address}#/example/block_dot`);
  const ours = await medianOf(15, async (k) => {
    await page.paste(`${dot}// ${k}`);
    await page.settle();
    return timeOf(page, "Run");
  });
  await page.see(".made-by", /clang/);
  fs.writeFileSync(path.join(page.home, "dot.cu"), dot + dotMain);
  const tool = (name) => path.join(environment, "bin", name);
  const theirs = await medianOf(3, () =>
    timed(() => {
      execFileSync(tool("nvcc"), ["-ccbin", tool("x86_64-conda-linux-gnu-g++"), "dot.cu", "-o", "dot"], {
        cwd: page.home,
      });
      execFileSync("./dot", { cwd: page.home });
    }),
  );
  report(`An edit (${ours.toFixed(0)} ms) over nvcc and a run (${theirs.toFixed(0)} ms)`, ours / theirs, 0.1);

  await timeOf(page, "threads per block", 8);
  await timeOf(page, "n", 255);
  for (const view of ["Threads", "Memory", "Tree"]) {
    await page.press(view);
    await timeOf(page, "Step", 0);
    report(
      `ms for a step of 256 threads in the ${view} view`,
      await medianOf(25, () => timeOf(page, "Step forward")),
      16.7,
    );
  }

  const args = ["block_dot", "--set", "n=2^20", "--set", "threads=256"];
  const inPage = await medianOf(5, () =>
    page.run(async (words) => {
      const { check } = await import(new URL("warpwalk.mjs", location.href));
      const start = performance.now();
      await check({ args: words });
      return performance.now() - start;
    }, args),
  );
  const native = await medianOf(5, () =>
    timed(() =>
      execFileSync(warpwalk, ["check", "--json", "--device", "cpu", ...args], {
        env: { ...process.env, WARPWALK_THREADS: "1" },
      }),
    ),
  );
  report(
    `Checking 2^20 threads (${inPage.toFixed(0)} ms) over one native thread (${native.toFixed(0)} ms)`,
    inPage / native,
    2,
  );
} finally {
  await page.quit();
  await server.stop();
}
