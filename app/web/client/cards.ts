// What stands in words beside a run: findings, output, other orders, and where a value came from.
import type { App } from "./app.ts";
import { button, capitalised, fill, h, isWide } from "./dom.ts";
import { paint, svgElement } from "./picture.ts";
import { sentence } from "./prose.ts";
import type { FindingCard, Orders, Origin, Picture, Side } from "./state.ts";

type Act = (action: string, index?: number) => () => void;

function wrongMap(picture: Picture): SVGSVGElement {
  const svg = svgElement("svg");
  paint(svg, svg, picture);
  svg.setAttribute("width", String(picture.width));
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", "The whole array, with its wrong elements in red");
  return svg;
}

function findingCard(app: App, finding: FindingCard, act: Act): HTMLElement {
  const { index, isFirstRace } = finding;
  const { canTestFixes = false, canTryOrders = false } = app.state.playground ?? {};
  return h(
    "article",
    { class: `box finding ${finding.severity}${finding.isMarked ? " marked" : ""}` },
    h("h3", {}, finding.kind, " ", h("small", {}, finding.facts)),
    finding.map && wrongMap(finding.map),
    h("p", {}, ...sentence(finding.message)),
    finding.advice &&
      h(
        "p",
        { class: "advice" },
        h("b", {}, finding.isTested ? "Tested fix. " : "Usual fix. "),
        ...sentence(finding.advice),
      ),
    h(
      "div",
      { class: "buttons" },
      finding.isMarked
        ? button("Clear the marks", act("unmark"))
        : button("Go there", act("finding", index), { "aria-label": `Go to ${finding.kind}, ${finding.facts}` }),
      finding.canFollow && button("Follow it back", act("followFinding", index)),
      isFirstRace && canTryOrders && button("Show it going wrong", act("tryOrders")),
      isFirstRace && canTestFixes && button("Find a barrier", act("testFixes")),
      finding.canApply && button("Apply the fix", act("applyFix", index), { class: "primary" }),
    ),
  );
}

function originCard(origin: Origin, act: Act): HTMLElement {
  return h(
    "article",
    { class: "box accent origin" },
    h("h3", {}, "Where did this value come from?"),
    h("p", {}, h("code", {}, origin.value)),
    h("p", {}, ...sentence(origin.description)),
    origin.ending && h("p", {}, ...sentence(origin.ending)),
    ...origin.sources.flatMap(({ role, text }, k) => [
      role !== origin.sources[k - 1]?.role && h("small", {}, capitalised(role)),
      button(text, act("followSource", k), { class: "value" }),
    ]),
    origin.more > 0 && h("small", {}, `and ${origin.more.toLocaleString("en")} more`),
    h(
      "div",
      { class: "buttons" },
      origin.hasPrevious && button("Previous value", act("previousValue")),
      button("Close", act("unmark")),
    ),
  );
}

function ordersCard(orders: Orders, act: Act): HTMLElement {
  return h(
    "article",
    { class: "box accent orders" },
    h("h3", {}, "Other orders"),
    h("p", {}, ...sentence(orders.text)),
    ...orders.runs.map(({ name, value, isShown }, k) =>
      button(`${name}: ${value}`, act("showOrder", k), { class: "value", "aria-pressed": isShown }),
    ),
    h("div", { class: "buttons" }, button("Close other orders", act("leaveOrders"))),
  );
}

export function cards(app: App, side: Side): HTMLElement {
  const element = h("div", { class: "cards" });
  const act: Act = (action, index) => () => {
    app.send({ do: action, side, index });
  };
  let lastSubject = "";
  app.watch([`cards${side}`, "playground"], () => {
    const shown = app.state[`cards${side}`];
    if (!shown) {
      fill(element);
      return;
    }
    fill(
      element,
      shown.origin && originCard(shown.origin, act),
      shown.orders && ordersCard(shown.orders, act),
      shown.unchecked && h("p", { class: "box warning" }, ...sentence(shown.unchecked)),
      shown.asExpected && h("p", { class: "box good" }, ...sentence(shown.asExpected)),
      ...shown.findings.map((finding) => findingCard(app, finding, act)),
      (shown.output || shown.ending) &&
        h(
          "section",
          { class: "output" },
          h("h3", {}, "Output"),
          shown.ending && h("small", {}, shown.ending),
          shown.output && h("pre", { tabindex: 0 }, shown.output),
        ),
    );
    // On a phone that would scroll the diagram out of sight.
    const subject = `${shown.origin?.value ?? ""} ${shown.orders?.text ?? ""}`;
    if (subject !== lastSubject && isWide())
      element.querySelector(".origin, .orders")?.scrollIntoView({ block: "nearest" });
    lastSubject = subject;
  });
  return element;
}
