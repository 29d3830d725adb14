// The playground's launch: a line of flags, which warpwalk fills in until the user writes their own.
import type { App } from "./app.ts";
import { isFileName, type KernelDocument } from "./documents.ts";
import { button, fill, h } from "./dom.ts";
import { sentence } from "./prose.ts";

/** It leaves the launch to warpwalk. */
export const isAutomatic = (flags: string): boolean => /^(--kernel '[^']*')?$/.test(flags);

interface Launched {
  kernel: () => KernelDocument;
  change: (flags: string) => void;
  run: () => void;
}

export function launchPanel(app: App, { kernel, change, run }: Launched): HTMLElement {
  const relaunch = (text: string): void => {
    change(text);
    run();
  };
  const flags = h("textarea", {
    rows: 3,
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": "Launch",
    input: () => {
      change(flags.value);
    },
    keydown: (event: KeyboardEvent) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      relaunch(flags.value);
    },
  });
  const kernels = h("select", {
    "aria-label": "Kernel",
    change: () => {
      relaunch(`--kernel '${kernels.value}'`);
    },
  });
  const [origin, offers] = [h("p", { id: "origin" }), h("div", { class: "buttons" })];
  const element = h("section", { class: "launch" }, h("h2", {}, "Launch"), kernels, flags, origin, offers);

  app.watch(["playground", "launch", "stage", "activity"], () => {
    const { launch, stage, activity } = app.state;
    if (!launch) return;
    const shown = kernel();
    fill(
      kernels,
      ...(launch.kernels.length > 1 ? launch.kernels : []).map((name) =>
        h("option", { selected: name === launch.kernel }, name),
      ),
    );
    // Sliders write their own flags.
    if (launch.flags.startsWith("--set") && !activity && stage === "run")
      shown.flags = `${launch.flags} ${shown.flags.replace(/--set \S+/g, "").trim()}`.trim();
    const isOurs = isAutomatic(shown.flags);
    flags.value = isOurs ? launch.flags : shown.flags;
    fill(origin, ...(shown.isGuess ? ["This launch is a guess."] : sentence(launch.origin)));
    origin.className = shown.isGuess || launch.isGuess ? "box warning" : "muted";
    fill(
      offers,
      isOurs &&
        stage === "problems" &&
        launch.flags &&
        button("Run this launch anyway", () => {
          relaunch(launch.flags);
        }),
      !isOurs &&
        isFileName(shown.input) &&
        button(
          "Suggest a launch",
          () => {
            relaunch("");
          },
          { class: "quiet" },
        ),
    );
  });
  return element;
}
