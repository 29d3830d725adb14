// What lies around the lessons: the theme, the meanings of terms, the map and the glossary.

const darkScreen = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => document.documentElement.classList.contains("dark");

function applyTheme() {
  const theme = readProgress().theme ?? (darkScreen.matches ? "dark" : "light");
  document.documentElement.classList.toggle("dark", theme === "dark");
  document.getElementById("theme")?.replaceChildren(isDark() ? "Light" : "Dark");
  dispatchEvent(new Event("themechange"));
}

function explainTerms() {
  const tip = Object.assign(document.createElement("div"), { id: "meaning", className: "prose", hidden: true });
  tip.setAttribute("role", "tooltip");
  document.body.append(tip);
  /** @param {Event} event */
  const follow = ({ target }) => {
    const term = target instanceof Element ? target.closest(".term") : null;
    tip.hidden = !term;
    if (!term) return;
    term.setAttribute("aria-describedby", tip.id);
    tip.innerHTML = term.getAttribute("data-meaning") ?? "";
    const box = term.getBoundingClientRect();
    const fitsBelow = box.bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${scrollX + clamp(box.left, 8, document.documentElement.clientWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6)}px`;
  };
  for (const type of ["pointerover", "focusin"]) addEventListener(type, follow);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") tip.hidden = true;
  });
}

function showMap() {
  const core = /** @type {HTMLInputElement | null} */ (document.getElementById("core"));
  const isCoreOnly = core !== null && readProgress().isCoreOnly === true;
  if (core) core.checked = isCoreOnly;
  for (const card of all(".lesson")) {
    card.hidden = isCoreOnly && !card.classList.contains("core");
    card.classList.toggle("finished", !card.querySelector("[data-page]:not(.done)"));
  }
  for (const part of all(".part")) part.hidden = !part.querySelector(".lesson:not([hidden])");

  // An exercise needs warpwalk, so it holds nobody back.
  const pages = all(".lesson:not([hidden]) [data-page]");
  const done = pages.filter((page) => page.classList.contains("done"));
  const next = pages.find((page) => page.matches(":not(.done, .exercise)")) ?? pages[0];
  byId("resume").setAttribute("href", next.getAttribute("href") ?? "");
  byId("resume").textContent = done.length === 0 || next === pages[0] ? "Start" : `Continue: ${next.title}`;
  const lessons = all(".lesson:not([hidden])").length;
  byId("tally").textContent =
    `${lessons} lesson${lessons === 1 ? "" : "s"}, ${done.length} of ${pages.length} pages done`;
}

function showProgress() {
  markDonePages();
  if (document.getElementById("resume")) showMap();
}

function searchGlossary() {
  const wanted = /** @type {HTMLInputElement} */ (byId("search")).value.trim().toLowerCase();
  for (const entry of all(".glossary > div")) entry.hidden = !entry.textContent?.toLowerCase().includes(wanted);
}

applyTheme();
addEventListener("DOMContentLoaded", () => {
  applyTheme();
  darkScreen.addEventListener("change", applyTheme);
  byId("theme").addEventListener("click", () => {
    saveProgress({ theme: isDark() ? "light" : "dark" });
    applyTheme();
  });
  explainTerms();
  showProgress();
  for (const type of ["pageshow", "storage"]) addEventListener(type, showProgress);
  document.getElementById("search")?.addEventListener("input", searchGlossary);
  document.getElementById("core")?.addEventListener("change", ({ target }) => {
    saveProgress({ isCoreOnly: /** @type {HTMLInputElement} */ (target).checked });
    showMap();
  });
});
