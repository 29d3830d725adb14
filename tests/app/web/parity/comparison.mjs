// Where two reports of `check --json` differ, and whether the list of the compilers' disagreements allows it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { checkNatively, checkOnSite, checkout } from "./builds.mjs";

// libdevice's functions are off by up to 4 units in the last place, and a kernel may go on with the result.
const mathsUnits = 8;

// For each subject, its aspects.
const known = new Map(
  readFileSync(join(checkout, "tests/kernels/compiler/ir/disagreements.txt"), "utf8")
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim().split(/\s+/))
    .map(([subject, ...aspects]) => [subject, aspects]),
);

export const listed = (subject) => known.get(subject) ?? [];

// An integer becomes a BigInt, so all 64 bits count. A floating number always has a point or an exponent.
function parse(text) {
  return JSON.parse(text, (key, value, { source }) =>
    typeof value === "number" && !/[.e]/.test(source) ? BigInt(source) : value,
  );
}

// A float is printed in full if it is whole, and otherwise with at most 9 digits.
const mayBeFloat = (x) => Math.fround(x) === x || Number(x.toPrecision(9)) === x;

function isClose(x, y) {
  const wereFloats = mayBeFloat(x) && mayBeFloat(y);
  const [a, b] = wereFloats ? [Math.fround(x), Math.fround(y)] : [x, y];
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(a))) - (wereFloats ? 23 : 52));
  return unit > 0 && Number.isFinite(unit) && Math.abs(a - b) <= mathsUnits * unit;
}

function shown(value) {
  if (Object.is(value, -0)) return "-0";
  const text = JSON.stringify(value, (key, part) => (typeof part === "bigint" ? `${part}` : part));
  return text?.slice(0, 2000) ?? "nothing";
}

// Undefined if there is none.
export function firstDifference(wanted, got, rounds = false, path = "") {
  if (wanted instanceof Object && got instanceof Object) {
    for (const key of new Set([...Object.keys(wanted), ...Object.keys(got)])) {
      const difference = firstDifference(wanted[key], got[key], rounds, `${path}/${key}`);
      if (difference) return difference;
    }
    return undefined;
  }
  if (Object.is(wanted, got)) return undefined;
  if (rounds && typeof wanted === "number" && typeof got === "number" && isClose(wanted, got)) return undefined;
  return `at ${path}\n  native: ${shown(wanted)}\n  site:   ${shown(got)}`;
}

// Each aspect takes its part of a report.
export const results = {
  buffers: ({ buffers, buffers_left_out, output }) => ({ buffers, buffers_left_out, output }),
  findings: ({ findings }) =>
    findings.map(({ severity, kind, array, lines }) => `${severity} ${kind} ${array} ${[...new Set(lines)].sort()}`),
};
export const resultsAndWords = {
  ...results,
  words: ({ findings }) => findings.map(({ message, edits }) => ({ message, edits })),
};

// `found` has the difference, or undefined, for each aspect that was compared.
export function assertAsListed(subject, found) {
  const faults = Object.entries(found).flatMap(([aspect, difference]) => {
    if (listed(subject).includes(aspect)) return difference ? [] : `${aspect} agrees; take it off the list`;
    return difference ? `${aspect}: ${difference}` : [];
  });
  if (faults.length > 0) assert.fail(faults.map((fault) => `${subject} ${fault}`).join("\n"));
}

// The native program works meanwhile, unless its text is given.
export async function assertCompilersAgree(subject, job, aspects, nativeText = checkNatively(job)) {
  const [wantedText, gotText] = await Promise.all([nativeText, checkOnSite(job).catch((error) => ({ error }))]);
  if (gotText.error) {
    // A crash is no refusal: that names a line of the source.
    if (!/\.cu:\d+: /.test(gotText.error.message)) throw gotText.error;
    return assertAsListed(subject, { refusal: gotText.error.message });
  }
  const [wanted, got] = [parse(wantedText), parse(gotText)];
  const rounds = listed(subject).includes("rounding");
  const found = { refusal: undefined };
  for (const [aspect, partOf] of Object.entries(aspects)) {
    if (aspect !== "words" || !found.findings) found[aspect] = firstDifference(partOf(wanted), partOf(got), rounds);
  }
  assertAsListed(subject, found);
}

export function assertSameReport(wantedText, gotText) {
  const difference = firstDifference(parse(wantedText), parse(gotText));
  if (difference) assert.fail(difference);
}
