import js from "@eslint/js";
import globals from "globals";

// It runs from the root of the repository, so that it reaches the bindings too.
export default [
  { ignores: ["target", "**/pkg"] },
  js.configs.recommended,
  { files: ["web/*.js", "web/modes/*.js", "web/site/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["web/tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["bindings/wasm/example.js"], languageOptions: { globals: globals.node } },
];
