// Asks a prediction, and judges the answer as lessons/engine/lesson/judging.cpp does.

/**
 * @typedef {number[]} Guess A typed number, a choice's place from 1, or the clicked items in rising order.
 *
 * @typedef {object} Question
 * @property {"number" | "choice" | "thread" | "cell"} kind
 * @property {Html} ask
 * @property {Html[]} choices
 * @property {number} tolerance
 * @property {Picture} [board] Each `.hit` in it names its item.
 * @property {{guess: Guess, reason: Html}[]} foreseen The right answer, then the likely mistakes.
 * @property {Html} solution The answer, and why.
 */

/** @param {string} text "1,024", "0,5", "1e6". @returns {number} NaN if it is not a number. */
function readNumber(text) {
  const typed = text.trim();
  const digits = (typed.startsWith("0") ? typed : typed.replace(/,(?=\d{3}(?!\d))/g, "")).replaceAll(",", ".");
  return digits && Number.isFinite(Number(digits)) ? Number(digits) : NaN;
}

/** @param {Question} question @param {Guess} guess @param {Guess} other */
function agrees({ kind, tolerance }, guess, other) {
  if (kind !== "number") return guess.join() === other.join();
  const share = Math.max(tolerance, Number.isInteger(other[0]) ? 0 : 1e-6);
  return Math.abs(guess[0] - other[0]) <= share * Math.abs(other[0]);
}

/** @param {Question} question @param {Guess} guess @returns {string} HTML. */
function whatIsOff({ kind, foreseen: [{ guess: answer }] }, guess) {
  if (kind === "choice" || guess.length === 0) return "";
  if (kind === "number") return `<p>That is too ${guess[0] < answer[0] ? "low" : "high"}.</p>`;
  /** @param {number} count */
  const counted = (count) => `${count} ${kind}${count === 1 ? "" : "s"}`;
  const missing = answer.filter((item) => !guess.includes(item)).length;
  const extra = guess.filter((item) => !answer.includes(item)).length;
  const parts = [];
  if (missing > 0) parts.push(`left out ${counted(missing)}`);
  if (extra > 0) parts.push(`chose ${counted(extra)} that ${extra === 1 ? "does" : "do"} not belong`);
  return `<p>You ${parts.join(" and ")}.</p>`;
}

class Asking {
  /** @param {PageStore} store @param {() => void} onReopened @param {() => void} onAnswered */
  constructor(store, onReopened, onAnswered) {
    this.store = store;
    this.onAnswered = onAnswered;
    /** @type {Question | undefined} */
    this.question = undefined;
    this.device = "";
    this.isAnswered = false;
    /** @type {Set<number>} */
    this.clicked = new Set();
    byId("answering").addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit(/** @type {HTMLButtonElement} */ (event.submitter));
    });
    byId("board").addEventListener("click", ({ target }) => this.toggle(/** @type {Element} */ (target)));
    byId("board").addEventListener("keydown", (event) => this.pressOnBoard(event));
    byId("again").addEventListener("click", () => {
      this.isAnswered = false;
      onReopened();
    });
  }

  get isOpen() {
    return this.question !== undefined && !this.isAnswered;
  }

  /** Once it is answered, another setting just gives its own answer. @param {Question | undefined} question @param {string} device */
  pose(question, device) {
    this.question = question;
    this.device = device;
    this.clicked.clear();
    byId("question").hidden = !question;
    if (!question) return;
    byId("ask").innerHTML = this.store.texts[question.ask];
    byId("answering").innerHTML = `${this.formFor(question)}<button id="skip" class="quiet" formnovalidate>Show me</button>`;
    all("#typed")[0]?.addEventListener("input", ({ target }) => {
      const input = /** @type {HTMLInputElement} */ (target);
      input.setCustomValidity(Number.isNaN(readNumber(input.value)) ? "Type a number, such as 12 or 0.5." : "");
    });
    this.settle(this.isOpen ? "open" : "shown", this.isOpen ? "" : this.store.texts[question.solution]);
  }

  /** @param {Question} question @returns {string} HTML. */
  formFor({ kind, choices }) {
    if (kind === "choice") {
      return choices.map((text, k) => `<button class="choice" value="${k + 1}">${this.store.texts[text]}</button>`).join("");
    }
    const check = `<button id="check" class="primary">Check</button>`;
    if (kind !== "number") return `${check}<output id="chosen"></output>`;
    return `<input id="typed" type="text" required autocomplete="off" placeholder="A number" aria-labelledby="ask">${check}`;
  }

  /** @param {"open" | "shown" | "right" | "wrong"} state @param {string} verdict HTML. */
  settle(state, verdict) {
    byId("question").className = `card prose ${state}`;
    byId("verdict").innerHTML = verdict;
    byId("answering").hidden = !this.isOpen;
    byId("again").hidden = this.isOpen;
    this.drawBoard();
  }

  drawBoard() {
    const picture = this.isOpen ? this.question?.board : undefined;
    byId("board").hidden = !picture;
    byId("board").innerHTML = picture ? `${this.store.svg(picture)}<small class="device"></small>` : "";
    all("#board .device")[0]?.replaceChildren(this.device);
    all(".hit").forEach((hit, k) => (hit.tabIndex = k === 0 ? 0 : -1));
    this.markClicked();
  }

  markClicked() {
    for (const hit of all(".hit")) hit.setAttribute("aria-checked", String(this.clicked.has(Number(hit.dataset.item))));
    const count = this.clicked.size;
    all("#chosen")[0]?.replaceChildren(`${count || "No"} ${this.question?.kind}${count === 1 ? "" : "s"} chosen`);
  }

  /** @param {Element} target */
  toggle(target) {
    if (!target.matches(".hit")) return;
    const item = Number(target.getAttribute("data-item"));
    if (!this.clicked.delete(item)) this.clicked.add(item);
    this.markClicked();
  }

  /** @param {KeyboardEvent} event */
  pressOnBoard(event) {
    const hits = all(".hit");
    const place = hits.findIndex((hit) => hit === event.target);
    const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (place < 0 || (!move && event.key !== " " && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    if (move) hits[clamp(place + move, 0, hits.length - 1)].focus();
    else if (event.key === " ") this.toggle(hits[place]);
    else byId("check").click();
  }

  /** @param {HTMLButtonElement} button @returns {Guess} */
  guessFrom(button) {
    if (button.value) return [Number(button.value)];
    const typed = document.getElementById("typed");
    return typed instanceof HTMLInputElement ? [readNumber(typed.value)] : [...this.clicked].sort((a, b) => a - b);
  }

  /** @param {HTMLButtonElement} button */
  submit(button) {
    const { question, store: { texts } } = this;
    if (!question) return;
    const guess = this.guessFrom(button);
    const known = question.foreseen.find((each) => agrees(question, guess, each.guess));
    this.isAnswered = true;
    if (button.id === "skip") {
      this.settle("shown", texts[question.solution]);
    } else {
      const isRight = known === question.foreseen[0];
      const reason = known ? texts[known.reason] : whatIsOff(question, guess) + texts[question.solution];
      const outcome = `<b class="outcome">${isRight ? "Right." : "Not quite."}</b>`;
      this.settle(isRight ? "right" : "wrong", `${outcome}<div id="reason">${reason}</div>`);
    }
    byId("verdict").focus({ preventScroll: true });
    this.onAnswered();
  }
}
