// The dialog that gives a link to a kernel, and the markup that embeds it.
import { type KernelDocument, toLink } from "./documents.ts";
import { button, h } from "./dom.ts";

export function showDialog(title: string, ...children: HTMLElement[]): void {
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      close: () => {
        dialog.remove();
      },
    },
    h("h2", {}, title),
    ...children,
    h(
      "div",
      { class: "buttons" },
      button("Close", () => {
        dialog.close();
      }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function copyable(label: string, value: string): HTMLElement {
  const field = h("input", {
    type: "text",
    readonly: true,
    value,
    "aria-label": label,
    focus: () => {
      field.select();
    },
  });
  const copy = button(
    "Copy",
    () => {
      field.select();
      navigator.clipboard.writeText(value).then(
        () => {
          copy.textContent = "Copied";
        },
        () => undefined,
      );
    },
    { hidden: !isSecureContext },
  );
  return h("div", {}, h("h3", {}, label), h("div", { class: "buttons copyable" }, field, copy));
}

export async function share(kernel: KernelDocument): Promise<void> {
  const link = await toLink(kernel);
  const address = (screen: string): string => new URL(`#/${screen}/${link}`, location.href).href;
  const frame = h("iframe", {
    src: address("embed"),
    title: "warpwalk",
    width: "100%",
    height: 640,
    style: "border: 0",
  });
  showDialog(
    "Share this run",
    h("p", {}, "The link itself holds the source, the launch and the step. Nothing is uploaded."),
    copyable("Link", address("run")),
    copyable("To embed it in a page", frame.outerHTML),
  );
}
