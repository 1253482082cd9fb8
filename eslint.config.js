import typescript from "typescript-eslint";

export default typescript.config(
  { files: ["**/*.{js,ts,tsx}"], extends: [typescript.configs.strict] },
  // Playwright reads what a fixture needs from the pattern of its parameter.
  { files: ["tests/console/fixtures.js"], rules: { "no-empty-pattern": "off" } },
  {
    files: ["{console,sdk/typescript}/src/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
