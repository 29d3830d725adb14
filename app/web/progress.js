// What the learner has done, kept in the browser by course. Where nothing can be stored it lasts for one page.

const progressVersion = 1;
const progressKey = `warpwalk: ${document.documentElement.dataset.course}`;

/** @typedef {{version: number, done: string[], theme?: "light" | "dark", isCoreOnly?: boolean}} Progress */

/** @type {Progress} */
let knownProgress = { version: progressVersion, done: [] };

/** @param {string} text @returns {Progress | undefined} None if it is damaged or of another version. */
function parseProgress(text) {
  try {
    const found = JSON.parse(text);
    return found.version === progressVersion && Array.isArray(found.done) ? found : undefined;
  } catch {
    return undefined;
  }
}

/** Afresh each time, since another tab may have added to it. @returns {Progress} */
function readProgress() {
  try {
    knownProgress = parseProgress(localStorage.getItem(progressKey) ?? "") ?? knownProgress;
  } catch {
    // Storage is switched off.
  }
  return knownProgress;
}

/** @param {Partial<Progress>} change */
function saveProgress(change) {
  knownProgress = { ...readProgress(), ...change };
  try {
    const old = localStorage.getItem(progressKey);
    if (old !== null && !parseProgress(old)) localStorage.setItem(`${progressKey}, set aside ${Date.now()}`, old);
    localStorage.setItem(progressKey, JSON.stringify(knownProgress));
  } catch {
    // Storage is switched off, or full.
  }
}

function markDonePages() {
  const done = new Set(readProgress().done);
  for (const dot of all("[data-page]")) dot.classList.toggle("done", done.has(dot.dataset.page ?? ""));
}

/** Of the page in view. @param {boolean} isDone */
function setDone(isDone) {
  const page = all("[aria-current=page]")[0].dataset.page ?? "";
  const others = readProgress().done.filter((each) => each !== page);
  saveProgress({ done: isDone ? [...others, page] : others });
  markDonePages();
}
