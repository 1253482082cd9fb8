import license from "rollup-plugin-license";

export default {
  // Relative, so that it also works under a proxy's prefix.
  base: "./",
  plugins: [license({ thirdParty: { output: "dist/licenses.txt" } })],
  // The content security policy allows nothing inline.
  build: { target: "es2022", assetsInlineLimit: 0, chunkSizeWarningLimit: 600 },
};
