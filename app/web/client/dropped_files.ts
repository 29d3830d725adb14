// What files that are dropped or chosen come to: a trace, a source with the files beside it, or such files alone.
import type { App } from "./app.ts";
import { isFileName, largestDocument } from "./documents.ts";

export const languages = { cu: "CUDA", hip: "HIP", cl: "OpenCL" };
export const endingOf = (name: string): string => /\.([^./]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";

const largestTrace = 256 << 20;

export interface Dropped {
  trace?: File;
  main?: { input: string; source: string };
  files: Record<string, string>;
}

export async function readDropped(app: App, files: File[]): Promise<Dropped> {
  const trace = files.find(({ name }) => endingOf(name) === "wwt");
  if (trace && trace.size > largestTrace)
    throw new Error(
      `${trace.name} is over ${largestTrace >> 20} MB, which is too large for a browser. Open it with warpwalk on a computer.`,
    );
  if (trace) return { trace, files: {} };
  if (files.reduce((sum, { size }) => sum + size, 0) > largestDocument)
    throw new Error("The playground takes at most 1 MB of source and data. Nothing was changed.");
  const texts = new Map<string, string>();
  for (const file of files) {
    if (!isFileName(file.name))
      throw new Error(`${file.name} has no ending to say what it is, such as .cu. Nothing was changed.`);
    texts.set(file.name, (await app.ask({ type: "text", name: file.name }, file)).text ?? "");
  }
  const named = (endings: string[]): string | undefined =>
    [...texts.keys()].find((name) => endings.includes(endingOf(name)));
  const name = named(Object.keys(languages)) ?? named(["cpp", "cc", "cxx", "c"]);
  if (name === undefined) return { files: Object.fromEntries(texts) };
  const main = {
    input: name.replace(/\w+$/, endingOf(name) in languages ? endingOf(name) : "cu"),
    source: texts.get(name) ?? "",
  };
  texts.delete(name);
  return { main, files: Object.fromEntries(texts) };
}
