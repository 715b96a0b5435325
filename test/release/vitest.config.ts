import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: join(import.meta.dirname, "../.."),
  test: {
    include: ["test/release/*.test.ts"],
    globalSetup: ["scripts/vitest-setup.ts", "test/release/setup.ts"],
    testTimeout: 600_000,
    // The fault cases mostly wait.
    maxWorkers: 4,
    maxConcurrency: 6,
  },
});
