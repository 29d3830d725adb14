// A lesson's page: chooses among its recorded scenes, and steps through their runs.

/**
 * @typedef {number} Html A line of `#texts`.
 * @typedef {[wide: string, narrow: string]} Picture For the ShapePool.
 * @typedef {{diagram?: Picture, caption?: Html, variables?: Picture}} Look Each `.look` in its pictures names another.
 * @typedef {{label: string, line: string, number?: number, looks: Look[]}} Stop
 *
 * @typedef {object} Track One run.
 * @property {string} title
 * @property {string} device
 * @property {string} notice On the steps that were left out.
 * @property {Stop[]} stops
 * @property {number} opening The stop at the page's moment.
 * @property {number} then The one that a prediction plays on to.
 * @property {Html} sources
 * @property {Html} results Findings and output.
 *
 * @typedef {object} Scene The page at one setting and order.
 * @property {number[]} values By slider.
 * @property {string} order As --schedule takes it. Empty for the page's own order.
 * @property {Html} text
 * @property {Html} notes
 * @property {Html} table
 * @property {Track[]} tracks
 * @property {Question} [question]
 */

const longestRevealMs = 6000;
const revealStepMs = 1000;

/** The texts and pictures that a page's scenes name. */
class PageStore {
  constructor() {
    this.texts = (byId("texts").textContent ?? "").split("\n");
    this.pool = new ShapePool(byId("words").textContent ?? "", byId("shapes").textContent ?? "");
  }

  /** @param {Picture} picture */
  svg(picture) {
    return this.pool.unpack(picture[narrowScreen.matches ? 1 : 0], isDark());
  }
}

/** A track on the screen. */
class TrackView {
  /** @param {Track} track @param {PageStore} store @param {boolean} isAlone @param {number} opening Of all tracks. */
  constructor(track, store, isAlone, opening) {
    this.track = track;
    this.store = store;
    // Runs that both open at their ends still count their steps from their starts.
    this.offset = track.opening === track.stops.length - 1 ? 0 : opening - track.opening;
    this.element = Object.assign(document.createElement("div"), { className: "track" });
    this.element.innerHTML = `<header><h2></h2><small class="label"></small><small class="device"></small></header>
      <div class="diagram"></div><div class="narration"><div aria-live="polite"></div></div>
      <div class="variables diagram"></div><small class="notice"></small><div class="sources"></div><div class="results"></div>`;
    this.sources = isAlone ? byId("sources") : this.part(".sources");
    this.results = isAlone ? byId("results") : this.part(".results");
    this.part("h2").textContent = track.title;
    this.part(".device").textContent = track.device;
    this.part(".notice").textContent = track.notice;
    this.part(".label").hidden = isAlone;
    this.sources.innerHTML = store.texts[track.sources];
    this.results.innerHTML = store.texts[track.results];
    // All the captions lie unseen under the one that shows, so that the step buttons keep still.
    const captions = new Set(track.stops.flatMap(({ looks }) => looks[0].caption ?? []));
    this.part(".narration").hidden = captions.size === 0;
    this.part(".narration").insertAdjacentHTML("beforeend", [...captions].map((k) => `<div>${store.texts[k]}</div>`).join(""));
    this.stop = track.stops[track.opening];
    this.element.addEventListener("click", ({ target }) => {
      const look = target instanceof Element ? target.getAttribute("data-look") : null;
      if (look) this.draw(this.stop.looks[Number(look)], false);
    });
  }

  /** @param {string} selector */
  part(selector) {
    return all(selector, this.element)[0];
  }

  /** @param {Look} look @param {boolean} isNext */
  draw({ diagram, caption, variables }, isNext) {
    this.part(".diagram").classList.toggle("forward", isNext);
    this.part(".diagram").innerHTML = diagram ? this.store.svg(diagram) : "";
    this.part("[aria-live]").innerHTML = caption === undefined ? "" : this.store.texts[caption];
    this.part(".variables").innerHTML = variables ? this.store.svg(variables) : "";
  }

  /** @param {number} position @param {boolean} isNext */
  show(position, isNext) {
    const { stops } = this.track;
    this.stop = stops[clamp(position - this.offset, 0, stops.length - 1)];
    this.draw(this.stop.looks[0], isNext && this.stop === stops[position - this.offset]);
    this.part(".label").textContent = this.stop.label;
    markLine(this.sources, this.stop.line);
  }
}

class LessonPage {
  constructor() {
    /** @type {Scene[]} */
    this.scenes = JSON.parse(byId("scenes").textContent ?? "");
    this.scene = this.scenes[0];
    this.store = new PageStore();
    /** @type {TrackView[]} */
    this.views = [];
    this.stepper = new Stepper((position, isNext) => {
      for (const view of this.views) view.show(position, isNext);
      byId("position").textContent = this.views.length === 1 ? this.views[0].stop.label : "";
    });
    this.asking = new Asking(this.store, () => this.enter(this.scene), () => this.reveal());
    this.sliders = all(".setting").map((label, k) => this.addSlider(label, k));
    document.getElementById("shuffle")?.addEventListener("click", () => {
      const orders = this.orders();
      this.enter(orders[(orders.indexOf(this.scene) + 1) % orders.length]);
    });
    const redraw = () => {
      this.stepper.move(this.stepper.position);
      this.asking.drawBoard();
    };
    addEventListener("themechange", redraw);
    narrowScreen.addEventListener("change", redraw);
    this.enter(this.scene);
  }

  /** The scenes that differ from the current one in their order alone. */
  orders() {
    return this.scenes.filter((scene) => scene.values.join() === this.scene.values.join());
  }

  /** @param {HTMLElement} label @param {number} k @returns {() => void} Makes it show the current scene's value. */
  addSlider(label, k) {
    const input = /** @type {HTMLInputElement} */ (all("input", label)[0]);
    const values = [...new Set(this.scenes.map((scene) => scene.values[k]))].sort((a, b) => a - b);
    input.max = String(values.length - 1);
    /** Not every combination need be recorded. @param {Scene} scene */
    const distance = (scene) =>
      2 * scene.values.filter((value, j) => value !== this.scene.values[j]).length +
      Number(scene.order !== this.scene.order);
    input.addEventListener("input", () => {
      const fitting = this.scenes.filter((scene) => scene.values[k] === values[input.valueAsNumber]);
      this.enter(fitting.sort((a, b) => distance(a) - distance(b))[0]);
    });
    // The arrow keys go back to stepping.
    input.addEventListener("pointerup", () => input.blur());
    return () => {
      const text = this.scene.values[k].toLocaleString("en");
      input.value = String(values.indexOf(this.scene.values[k]));
      input.setAttribute("aria-valuetext", text);
      all("output", label)[0].textContent = text;
    };
  }

  /** @param {Scene} scene */
  enter(scene) {
    this.scene = scene;
    byId("text").innerHTML = this.store.texts[scene.text];
    byId("table").innerHTML = this.store.texts[scene.table];
    byId("page-notes").innerHTML = this.store.texts[scene.notes];
    byId("notes").hidden = !byId("notes").querySelector("p, li");
    for (const update of this.sliders) update();
    const orders = this.orders();
    const name = scene.order ? `: schedule ${scene.order}` : "";
    document.getElementById("order")?.replaceChildren(`Order ${orders.indexOf(scene) + 1} of ${orders.length}${name}`);
    byId("code").style.setProperty("--above", `${byId("words-card").offsetHeight}px`);

    const opening = Math.max(0, ...scene.tracks.map((track) => track.opening));
    this.views = scene.tracks.map((track) => new TrackView(track, this.store, scene.tracks.length === 1, opening));
    byId("tracks").replaceChildren(...this.views.map((view) => view.element));
    for (const view of this.views) this.linkFindings(view);
    this.asking.pose(scene.question, scene.tracks[0]?.device ?? "");
    this.coverRuns();
    const count = Math.max(1, ...this.views.map((view) => view.offset + view.track.stops.length));
    byId("stepping").hidden = count === 1;
    this.stepper.load(count, scene.question && !this.asking.isOpen ? this.answerPosition(opening) : opening);
  }

  /** While a prediction is open, nothing that comes from a run may show but its source. */
  coverRuns() {
    const [first, second] = this.scene.tracks;
    const isCovered = this.asking.isOpen && first !== undefined;
    byId("run").hidden = isCovered || !first?.stops[0].looks[0].diagram;
    byId("results").hidden = byId("table").hidden = isCovered;
    document.querySelector("main")?.classList.toggle("asking", isCovered);
    if (!second) return;
    byId("sources").innerHTML = isCovered ? this.store.texts[first.sources] : "";
    markLine(byId("sources"), first.stops[first.opening].line);
  }

  /** @param {number} opening */
  answerPosition(opening) {
    const [first] = this.views;
    return first ? Math.max(opening, first.offset + first.track.then) : opening;
  }

  /** @param {TrackView} view */
  linkFindings(view) {
    for (const button of all("[data-step]", view.results)) {
      const stop = view.track.stops.findIndex(({ number }) => String(number) === button.dataset.step);
      button.addEventListener("click", () => {
        this.stepper.go(view.offset + stop);
        view.part(".diagram").scrollIntoView({ block: "nearest" });
      });
    }
  }

  /** After an answer, plays from the page's moment to the prediction's. */
  reveal() {
    setDone(true);
    const opening = this.stepper.position;
    const end = this.answerPosition(opening);
    this.coverRuns();
    this.stepper.go(opening);
    this.stepper.playTo(end, Math.min(revealStepMs, longestRevealMs / (end - opening)));
  }
}

/** @param {HTMLInputElement} passed */
function offerExercise(passed) {
  passed.checked = document.querySelector(".done[aria-current=page]") !== null;
  passed.addEventListener("change", () => setDone(passed.checked));
  // Under file:// a browser would open the starter instead of saving it.
  if (location.protocol !== "file:") return;
  const text = all("#stage > .listing:last-of-type code").map((line) => `${line.textContent}\n`);
  byId("starter").setAttribute("href", URL.createObjectURL(new Blob(text)));
}

addEventListener("DOMContentLoaded", () => {
  if (!document.getElementById("scenes")) return;
  const page = new LessonPage();
  const passed = document.getElementById("passed");
  const versions = document.getElementById("versions");
  if (versions) compareVersions(versions);
  if (passed instanceof HTMLInputElement) offerExercise(passed);
  else if (!page.scene.question) setDone(true);
});
