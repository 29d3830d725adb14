// @ts-check
// Steps through the exported page. Each `.step` holds a narration, and names its source line and its picture, once
// for wide screens and once for narrow ones.
"use strict";

const playDelayMs = 1800;
const swipePixels = 40;
const narrowScreen = matchMedia("(max-width: 600px)");

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** Reads what shape_pool.hpp writes. */
class ShapePool {
  /** @param {string} words @param {string} shapes */
  constructor(words, shapes) {
    this.words = words.split("\n");
    this.shapes = shapes.split("\n");
  }

  /** @param {string} picture @returns {string} SVG. */
  unpack(picture) {
    /** @param {string} number */
    const word = (number) => this.words[parseInt(number, 36)];
    let svg = "";
    for (const range of picture.split(" ")) {
      const [first, last = first] = range.split("-").map(Number);
      for (let k = first; k <= last; k++) svg += this.shapes[k].match(/\S+/g)?.map(word).join(" ") ?? "";
    }
    return svg + "</svg>";
  }
}

/** Scrolls only the listing, never the page. @param {HTMLElement} line @param {HTMLElement} lines */
function centreLine(line, lines) {
  lines.scrollTop = line.offsetTop - (lines.clientHeight - line.offsetHeight) / 2;
}

/** @param {string} place A file and a line: "0-12". */
function markLine(place) {
  const [file, number] = place.split("-");
  document.querySelector(".current")?.classList.remove("current");
  for (const source of all(".source")) source.hidden = source.dataset.file !== file;
  const [line] = all(`.source[data-file="${file}"] [data-number="${number}"]`);
  if (!line?.parentElement) return;
  line.classList.add("current");
  centreLine(line, line.parentElement);
}

/** Moves through positions by the step buttons, their keys, and swipes on a `.diagram`. */
class Stepper {
  /** @param {(position: number, isNext: boolean) => void} show */
  constructor(show) {
    this.show = show;
    this.slider = /** @type {HTMLInputElement} */ (byId("slider"));
    this.last = 0;
    this.position = 0;
    this.timer = 0;

    /** @type {Record<string, () => void>} By the button's id. */
    const actions = {
      first: () => this.go(0),
      back: () => this.go(this.position - 1),
      play: () => this.playOrPause(),
      next: () => this.go(this.position + 1),
      last: () => this.go(this.last),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    this.listenToKeys(actions);
    this.listenToSwipes();
  }

  /** @param {Record<string, () => void>} actions */
  listenToKeys(actions) {
    /** @type {Record<string, string>} */
    const keys = {
      Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play", ArrowRight: "next", PageDown: "next", End: "last",
    };
    addEventListener("keydown", (event) => {
      const isTaken = event.key === " " && event.target instanceof HTMLButtonElement;
      if (!(event.key in keys) || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[keys[event.key]]();
    });
  }

  listenToSwipes() {
    let start = NaN;
    addEventListener("pointerdown", (event) => {
      const isOnDiagram = event.target instanceof Element && event.target.closest(".diagram");
      start = isOnDiagram && event.isPrimary && event.pointerType !== "mouse" ? event.clientX : NaN;
    });
    addEventListener("pointerup", (event) => {
      const moved = event.clientX - start;
      if (Math.abs(moved) > swipePixels) this.go(this.position - Math.sign(moved));
    });
  }

  /** @param {number} count @param {number} position */
  load(count, position) {
    this.last = count - 1;
    this.slider.max = String(this.last);
    this.position = position;
    this.go(position);
  }

  /** @param {number} wanted May lie past either end. */
  move(wanted) {
    const before = this.position;
    this.position = clamp(wanted, 0, this.last);
    this.slider.value = String(this.position);
    this.show(this.position, this.position === before + 1);
  }

  /** @param {number} wanted */
  go(wanted) {
    this.pause();
    this.move(wanted);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    byId("play").textContent = "Play";
  }

  playOrPause() {
    if (this.timer) return this.pause();
    this.move(this.position === this.last ? 0 : this.position + 1);
    if (this.position >= this.last) return;
    byId("play").textContent = "Pause";
    this.timer = setInterval(() => {
      this.move(this.position + 1);
      if (this.position >= this.last) this.pause();
    }, playDelayMs);
  }
}

const steps = all(".step");
const pool = new ShapePool(byId("words").textContent ?? "", byId("shapes").textContent ?? "");

const stepper = new Stepper((position, isNext) => {
  const { wide = "", narrow = "", label = "", line = "" } = steps[position].dataset;
  for (const step of steps) step.hidden = step !== steps[position];
  byId("diagram").classList.toggle("forward", isNext);
  byId("diagram").innerHTML = pool.unpack(narrowScreen.matches ? narrow : wide);
  byId("position").textContent = label;
  markLine(line);
});

/** @param {string | undefined} number As the page shows it. */
const positionOf = (number) => steps.findIndex((step) => step.dataset.number === number);

for (const button of all("[data-step]")) {
  button.addEventListener("click", () => stepper.go(positionOf(button.dataset.step)));
}
narrowScreen.addEventListener("change", () => stepper.move(stepper.position));
stepper.load(steps.length, positionOf(document.body.dataset.opening));
