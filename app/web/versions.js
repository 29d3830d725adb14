// Any two versions of a program side by side. Pointing at a linked line lights those of its name in both.

/** @param {HTMLElement} versions */
function compareVersions(versions) {
  const templates = /** @type {HTMLTemplateElement[]} */ (all(".version", versions));
  const sides = all(".side", versions);
  const invitation = byId("link").textContent;

  /** @param {string} link @param {Element | null} from The side that must keep still under the pointer. */
  const light = (link, from) => {
    byId("link").textContent = link ? `Matching lines: ${link}` : invitation;
    for (const side of sides) {
      for (const line of all("[data-link]", side)) line.classList.toggle("current", line.dataset.link === link);
      const [first] = all(".current", side);
      if (side !== from && first?.parentElement) centreLine(first, first.parentElement);
    }
  };

  sides.forEach((side, place) => {
    const select = /** @type {HTMLSelectElement} */ (all("select", side)[0]);
    const fill = () => {
      const template = templates[select.selectedIndex];
      all("small", side)[0].textContent = template.dataset.name ?? "";
      side.lastElementChild?.replaceChildren(template.content.cloneNode(true));
      light("", null);
      const [first] = all("[data-link]", side);
      if (first?.parentElement) centreLine(first, first.parentElement);
    };
    select.selectedIndex = Math.min(place, templates.length - 1);
    select.addEventListener("change", fill);
    fill();
    for (const type of ["pointerover", "focusin"]) {
      side.addEventListener(type, ({ target }) => {
        const link = target instanceof Element && target.closest("[data-link]")?.getAttribute("data-link");
        if (link) light(link, side);
      });
    }
  });
}
