import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["book/theme/*.js", "src/cli/serve/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
