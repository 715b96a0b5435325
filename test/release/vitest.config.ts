import { join } from "node:path";
import { defineConfig } from "vitest/config";

const root = join(import.meta.dirname, "../..");
const NPM = "test/release/npm.test.ts";
const timeouts = { testTimeout: 600_000, hookTimeout: 300_000 };

export default defineConfig({
  root,
  test: {
    globalSetup: ["scripts/vitest-setup.ts"],
    // The fault cases mostly wait.
    maxWorkers: 4,
    projects: [
      {
        root,
        test: {
          name: "compiled",
          include: ["test/release/*.test.ts"],
          exclude: [NPM],
          globalSetup: ["test/release/setup.ts"],
          ...timeouts,
          maxConcurrency: 6,
        },
      },
      { root, test: { name: "npm", include: [NPM], ...timeouts } },
    ],
  },
});
