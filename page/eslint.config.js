import css from "@eslint/css";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

// The report's script lies outside this folder, so ESLint is run from the project's root, and the paths start there.
export default defineConfig([
  { files: ["**/*.js"], plugins: { js }, extends: ["js/recommended"], languageOptions: { globals: globals.browser } },
  { files: ["page/tests/*.js", "page/build/*.js"], languageOptions: { globals: globals.node } },
  { files: ["**/*.css"], plugins: { css }, language: "css/css", extends: ["css/recommended"] },
  // A browser that lacks these prints a little less well.
  { files: ["**/*.css"], rules: { "css/use-baseline": ["error", { allowProperties: ["print-color-adjust", "break-after", "break-before"] }] } },
  // The live page takes its colours from the report's style sheet.
  { files: ["page/*.css"], rules: { "css/no-invalid-properties": ["error", { allowUnknownVariables: true }] } },
]);
