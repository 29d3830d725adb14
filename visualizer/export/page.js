// @ts-check
// Steps through the exported page. Each `.step` holds a narration, and names its source line and the
// children of `#shapes` that make its diagram, once for wide screens and once for narrow ones.
"use strict";

const playDelayMs = 1800;
const swipePixels = 40;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const steps = all(".step");
const shapes = [...byId("shapes").children];
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
let current = 0;
let timer = 0;

/** @param {"wide" | "narrow"} layout */
function draw(layout) {
  const copies = document.createDocumentFragment();
  for (const range of steps[current].dataset[layout]?.match(/\S+/g) ?? []) {
    const [first, last = first] = range.split("-").map(Number);
    for (let k = first; k <= last; k++) copies.append(shapes[k].cloneNode(true));
  }
  byId(layout).firstElementChild?.replaceChildren(copies);
}

function markLine() {
  document.querySelector(".current")?.classList.remove("current");
  const line = document.getElementById(steps[current].dataset.line ?? "");
  if (!line?.parentElement) return;
  for (const source of all(".source")) source.hidden = !source.contains(line);
  line.classList.add("current");
  line.parentElement.scrollTop = line.offsetTop - (line.parentElement.clientHeight - line.offsetHeight) / 2;
}

/** @param {number} wanted An index into `steps`, which may lie past either end. */
function show(wanted) {
  const index = Math.max(0, Math.min(wanted, steps.length - 1));
  byId("diagram").classList.toggle("forward", index === current + 1);
  steps[current].hidden = true;
  current = index;
  steps[current].hidden = false;
  slider.value = String(current);
  byId("position").textContent = steps[current].dataset.label ?? "";
  draw("wide");
  draw("narrow");
  markLine();
}

function pause() {
  clearInterval(timer);
  timer = 0;
  byId("play").textContent = "Play";
}

/** @param {number} index */
function go(index) {
  pause();
  show(index);
}

function playOrPause() {
  if (timer) return pause();
  const advance = () => {
    show((current + 1) % steps.length);
    if (current === steps.length - 1) pause();
  };
  timer = setInterval(advance, playDelayMs);
  byId("play").textContent = "Pause";
  advance();
}

/** @param {string | undefined} number As the page shows it. */
const goToNumber = (number) => go(steps.findIndex((step) => step.dataset.number === number));

/** @type {Record<string, () => void>} By the button's id. */
const actions = {
  first: () => go(0),
  back: () => go(current - 1),
  play: playOrPause,
  next: () => go(current + 1),
  last: () => go(steps.length - 1),
};
/** @type {Record<string, string>} */
const keys = {
  Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play", ArrowRight: "next", PageDown: "next", End: "last",
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const button of all("[data-step]")) button.addEventListener("click", () => goToNumber(button.dataset.step));
slider.addEventListener("input", () => go(slider.valueAsNumber));
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!(event.key in keys) || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});

let swipeStart = NaN;
byId("diagram").addEventListener("pointerdown", (event) => {
  swipeStart = event.isPrimary && event.pointerType !== "mouse" ? event.clientX : NaN;
});
byId("diagram").addEventListener("pointerup", (event) => {
  const moved = event.clientX - swipeStart;
  if (Math.abs(moved) > swipePixels) go(current - Math.sign(moved));
});

goToNumber(document.body.dataset.opening);
