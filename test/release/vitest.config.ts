import { join } from "node:path";
import { defineConfig } from "vitest/config";

const root = join(import.meta.dirname, "../..");
const NPM = "test/release/npm.test.ts";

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
          testTimeout: 600_000,
          maxConcurrency: 6,
        },
      },
      { root, test: { name: "npm", include: [NPM], testTimeout: 600_000 } },
    ],
  },
});
