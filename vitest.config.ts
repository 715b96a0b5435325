import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,test,scripts}/**/*.test.ts"],
    globalSetup: ["scripts/vitest-setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    env: { CHECKPOINT_DISABLE: "1" },
  },
});
