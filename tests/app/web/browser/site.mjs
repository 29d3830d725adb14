// The site under test, which holds the shipped course, and a browser for a file's tests.
import fs from "node:fs";
import path from "node:path";
import { after, before, beforeEach } from "node:test";
import { Browser, root, serve } from "./browser.mjs";

if (!process.env.WARPWALK_SITE) throw new Error("set WARPWALK_SITE to a folder that `warpwalk site` wrote");
export const folder = path.resolve(process.env.WARPWALK_SITE);
export const courseTitle = "CUDA, one step at a time";

export const checkoutText = (file) => fs.readFileSync(path.join(root, file), "utf8");

/** Each test starts with nothing stored. */
export function visit(kind = "chromium") {
  const site = { go: (hash = "") => site.page.open(site.server.address + hash) };
  before(async () => {
    site.server = await serve(folder);
    site.page = await Browser.start(kind);
  });
  beforeEach(async () => {
    await site.page.driver.get(`${site.server.address}licences.txt`);
    await site.page.run(() => localStorage.clear());
  });
  after(async () => {
    await site.page?.quit();
    await site.server?.stop();
  });
  return site;
}
