// Run from the checkout's root, as .ci/lint does.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/node_modules/"] },
  js.configs.recommended,
  // A test's scripts run in the page.
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  ...[
    ...typescript.configs.strictTypeChecked,
    { languageOptions: { parserOptions: { projectService: true } } },
    { rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] } },
  ].map((config) => ({ ...config, files: ["**/*.ts"] })),
];
