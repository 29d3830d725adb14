// Starts a browser through its WebDriver, and uses a page as a learner does: by the names of its controls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const root = path.resolve(import.meta.dirname, "../../../..");
export const { By, Key, WebDriver } = createRequire(path.join(root, "app/web/"))("selenium-webdriver");
const { Executor, HttpClient } = createRequire(path.join(root, "app/web/"))("selenium-webdriver/http");

// A busy machine must not fail a test, so this only ends one that hangs.
const patienceMs = Number(process.env.WARPWALK_PATIENCE_MS ?? 120_000);

const onPath = (name) =>
  process.env.PATH.split(":")
    .map((folder) => path.join(folder, name))
    .find((file) => fs.existsSync(file));

const kinds = {
  chromium: (port) => ({
    command: ["chromedriver", `--port=${port}`],
    capabilities: {
      "goog:chromeOptions": {
        binary: onPath("chromium"),
        args: [
          "--headless",
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-dev-shm-usage",
          ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
        ],
      },
    },
  }),
  firefox: (port) => ({
    command: ["geckodriver", `--port=${port}`, "--websocket-port=0"],
    capabilities: { "moz:firefoxOptions": { binary: onPath("firefox-esr") ?? onPath("firefox"), args: ["-headless"] } },
  }),
  webkit: (port) => ({
    command: [
      "xvfb-run",
      "--auto-servernum",
      "--server-args=-screen 0 1600x1000x24 -nolisten tcp",
      "WebKitWebDriver",
      `--port=${port}`,
    ],
    capabilities: {},
  }),
};

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function until(what, probe) {
  for (const end = Date.now() + patienceMs; ; await sleep(30)) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > end) throw new Error(`Waited in vain for ${what}`);
  }
}

export async function serve(folder) {
  const server = spawn(process.execPath, [path.join(root, "app/web/tools/serve.ts"), folder], {
    env: { ...process.env, PORT: "0" },
  });
  const [line] = await once(server.stdout, "data");
  return { address: /http\S+/.exec(line)[0], stop: () => (server.kill() ? once(server, "exit") : undefined) };
}

export class Browser {
  static async start(kind) {
    const port = await freePort();
    const home = fs.mkdtempSync(path.join(os.tmpdir(), "warpwalk-browser-"));
    const {
      command: [program, ...words],
      capabilities,
    } = kinds[kind](port);
    const service = spawn(program, words, {
      stdio: "ignore",
      detached: true,
      env: { ...process.env, HOME: home, TMPDIR: home },
    });
    await once(service, "spawn");
    const address = `http://127.0.0.1:${port}`;
    await until(program, () => fetch(`${address}/status`).catch(() => false));
    const driver = WebDriver.createSession(new Executor(new HttpClient(address)), {
      ...capabilities,
      unhandledPromptBehavior: "accept",
    });
    const browser = Object.assign(new Browser(), { driver, service, home });
    try {
      await driver.manage().setTimeouts({ script: patienceMs });
      await driver.manage().window().setRect({ width: 1440, height: 950 });
    } catch (error) {
      await browser.quit();
      throw error;
    }
    return browser;
  }

  async quit() {
    await this.driver.quit().catch(() => {});
    process.kill(-this.service.pid);
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  run(script, ...values) {
    return this.driver.executeScript(script, ...values);
  }

  /** Until the engine has done all that it was asked. */
  async settle() {
    await until("the page to settle", () =>
      this.run(async () => {
        const isQuiet = () => document.querySelector("main") && !document.body.classList.contains("busy");
        if (!isQuiet()) return false;
        await new Promise((resolve) => setTimeout(resolve, 60));
        return isQuiet();
      }),
    );
  }

  async open(address) {
    await this.driver.get(address);
    await this.settle();
  }

  async reload() {
    await this.driver.navigate().refresh();
    await this.settle();
  }

  /** Of all that match and are in sight. */
  text(selector = "body") {
    return this.run(
      (wanted) =>
        [...document.querySelectorAll(wanted)]
          .filter((each) => each.getClientRects().length > 0)
          .map((each) => each.innerText ?? each.textContent)
          .join("\n"),
      selector,
    );
  }

  see(selector, pattern) {
    return until(`${pattern} in ${selector}`, async () => pattern.test(await this.text(selector))).catch(
      async (error) => {
        throw new Error(`${error.message}. The page says:\n${await this.text()}`);
      },
    );
  }

  find(name) {
    return this.run(
      (wanted) =>
        [...document.querySelectorAll("button, a, summary, label, input, select, textarea")].find(
          (each) =>
            each.getClientRects().length > 0 && (each.getAttribute("aria-label") ?? each.textContent).trim() === wanted,
        ),
      name,
    );
  }

  control(name) {
    return until(`the control "${name}"`, () => this.find(name));
  }

  async press(name) {
    await (await this.control(name)).click();
    await this.settle();
  }

  async keys(...keys) {
    await this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
    await this.settle();
  }

  async #editor() {
    return until("the editor", () =>
      this.run(() => [...document.querySelectorAll(".cm-content")].find((each) => each.getClientRects().length > 0)),
    );
  }

  async editorText() {
    return this.run(
      (editor) => [...editor.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n"),
      await this.#editor(),
    );
  }

  /** Over all that the editor holds. It waits for nothing. */
  async paste(text) {
    const editor = await this.#editor();
    await editor.click();
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys("a").keyUp(Key.CONTROL).perform();
    await this.run(
      (target, pasted) => {
        const event = new Event("paste", { bubbles: true, cancelable: true });
        event.clipboardData = { getData: () => pasted };
        target.dispatchEvent(event);
      },
      editor,
      text,
    );
  }

  /** Each is a name and its bytes. */
  async drop(files) {
    await this.run(
      (dropped) => {
        const dataTransfer = new DataTransfer();
        for (const [name, bytes] of dropped) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document
          .querySelector("main")
          .dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
      },
      Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]),
    );
    await this.settle();
  }

  /** In Chromium. */
  async emulate(width, height, mobile = false) {
    const { Command } = createRequire(path.join(root, "app/web/"))("selenium-webdriver/lib/command");
    this.driver.getExecutor().defineCommand("devTools", "POST", "/session/:sessionId/goog/cdp/execute");
    const send = (cmd, params) => this.driver.execute(new Command("devTools").setParameters({ cmd, params }));
    await send("Emulation.setDeviceMetricsOverride", { width, height, mobile, deviceScaleFactor: 1 });
    await send("Emulation.setTouchEmulationEnabled", { enabled: mobile });
  }
}
