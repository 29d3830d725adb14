// The notices that must travel with a site: ours, and those of all that is built into it.
import fs from "node:fs";
import path from "node:path";

// Compiled into the engine, or shipped beside it.
const condaPackages = [
  "fmt",
  "nlohmann_json",
  "cli11",
  "libboost-headers",
  "imgui",
  "clang-22",
  "font-ttf-ibm-plex-sans",
  "font-ttf-source-code-pro",
];

function textsIn(folder: string, pattern: RegExp, recursive = false): string[] {
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive, withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isFile() && pattern.test(entry.name))
    .map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name), "utf8"));
}

function ofCondaPackages(environment: string): string[] {
  return textsIn(path.join(environment, "conda-meta"), /\.json$/).flatMap((text) => {
    const {
      name,
      license,
      extracted_package_dir: unpacked,
    } = JSON.parse(text) as { name: string; license: string; extracted_package_dir: string };
    if (!condaPackages.includes(name)) return [];
    const texts = textsIn(path.join(unpacked, "info/licenses"), /./, true);
    if (texts.length === 0)
      console.error(
        `warpwalk: the text of ${name}'s licence is left out, since conda's cache no longer holds the package`,
      );
    return [`${name}: ${license}\n\n${texts.join("\n")}`];
  });
}

/** `folders` are those of npm's packages. */
export function licences(root: string, environment: string, folders: string[]): string {
  const libraries = path.join(path.dirname(process.execPath), "../lib");
  const emscripten = fs
    .readdirSync(libraries)
    .filter((name) => name.startsWith("emscripten-"))
    .map((name) => path.join(libraries, name));
  const ofFolders = [
    ...folders.sort(),
    ...emscripten.flatMap((folder) => [folder, path.join(folder, "system/lib/libc/musl")]),
  ].map((folder) => `${path.basename(folder)}\n\n${textsIn(folder, /^(licen[cs]e|copyright)/i).join("\n")}`);
  return [...textsIn(root, /^LICENSE$/), ...ofCondaPackages(environment), ...ofFolders].join(`\n${"-".repeat(80)}\n`);
}
