// The two builds that are compared: the native program, and the module of a site.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

function pathIn(variable, meaning) {
  if (!process.env[variable]) throw new Error(`set ${variable} to ${meaning}`);
  return resolve(process.env[variable]);
}

const program = pathIn("WARPWALK", "the native program, in its build folder");
const siteFolder = pathIn("WARPWALK_SITE", "a folder that `warpwalk site` wrote");

export const checkout = resolve(import.meta.dirname, "../../../..");
export const site = await import(pathToFileURL(join(siteFolder, "warpwalk.mjs")).href);

// What it prints. An exit status of 1 is for findings; after any other failure it rejects with the message.
function output(file, args, cwd) {
  // The answers are our own, so they are graded even where there is no sandbox.
  const env = { ...process.env, WARPWALK_TRUST_ANSWERS: "1" };
  return new Promise((accept, reject) => {
    execFile(file, args, { cwd, env, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error || error.code === 1) accept(stdout);
      else reject(new Error(stderr.trim() || error.message));
    });
  });
}

export const native = (args, cwd = checkout) => output(program, args, cwd);
export const testProgram = (name, args) => output(join(dirname(program), "tests", name), args, checkout);

// Calls `use` with a folder that holds only `files`.
export async function inFolder(files, use) {
  const folder = mkdtempSync(join(tmpdir(), "warpwalk-parity-"));
  try {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// These two take what the module's `check` takes, and give the JSON's text. Two optimisers need not agree on a cost.
export const checkNatively = ({ files = {}, args }) =>
  inFolder(files, (folder) => native(["check", "--json", "--as-written", "--device", "cpu", ...args], folder));
export const checkOnSite = async ({ files = {}, args }) =>
  String(await site.check({ files, args: [...args, "--as-written"] }));

// A site ships NVRTC's builds of its own sources. Any change sends one through clang.
export const changed = (source) => `${source}\n// Changed.\n`;
