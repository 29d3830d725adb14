// The site's module gives the native verdict on each kernel exercise's solution, starter and wrong answers.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { test } from "node:test";

import { changed, checkout, native, site } from "./builds.mjs";
import { assertAsListed, firstDifference } from "./comparison.mjs";

// The solution comes first.
function answersTo(exercise) {
  const folder = join(checkout, "lessons/exercises", exercise);
  const { solution, starter } = JSON.parse(readFileSync(join(folder, "exercise.json"), "utf8"));
  const wrong = join(checkout, "tests/lessons/exercises/wrong", exercise);
  return [join(folder, solution), join(folder, starter), ...readdirSync(wrong).map((file) => join(wrong, file))];
}

// An answer that does not run has its compiler's words as the message.
function outline({ passed, runs_passed, reasons }) {
  return {
    passed,
    runs_passed,
    reasons: reasons.map(({ kind, subject, line }) => `${kind} ${subject} on line ${line ?? 0}`),
  };
}

async function gradeOnSite(exercise, answers) {
  const verdicts = [];
  for (const file of answers)
    verdicts.push(await site.grade({ exercise, answer: changed(readFileSync(file, "utf8")) }));
  return verdicts;
}

const exercises = JSON.parse(await native(["list", "--json"])).exercises.filter(({ host_code }) => !host_code);
assert.notEqual(exercises.length, 0);

for (const { name } of exercises) {
  test(`exercises/${name}`, async () => {
    const answers = answersTo(name);
    const [text, got] = await Promise.all([native(["grade", "--json", name, ...answers]), gradeOnSite(name, answers)]);
    const wanted = JSON.parse(text).files;
    assert.deepEqual(
      wanted.map(({ passed }) => passed),
      answers.map((file, k) => k === 0),
    );
    const found = answers.map((file, k) => [parse(file).name, firstDifference(outline(wanted[k]), outline(got[k]))]);
    assertAsListed(`exercises/${name}`, Object.fromEntries(found));
  });
}
