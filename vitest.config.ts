import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const onLab = process.env.FREEHOLD_TARGET === "lab";

export default defineConfig({
  test: {
    include: onLab
      ? [
          "test/{behaviour/openstack,cases,parity,takeover}/*.test.ts",
          "test/faults/seeded.test.ts",
          "test/adopt/{shop,client}.test.ts",
        ]
      : ["{src,test,scripts}/**/*.test.ts"],
    // These need a compiled release, and have a configuration of their own.
    exclude: ["**/node_modules/**", "test/release/**"],
    globalSetup: ["scripts/vitest-setup.ts"],
    testTimeout: onLab ? 600_000 : 120_000,
    hookTimeout: onLab ? 600_000 : 120_000,
    // Tests spend a quarter of their time waiting for a cloud. The lab needs the cores itself.
    maxWorkers: onLab ? "100%" : availableParallelism() + 1,
    // Loading the providers and the simulator anew would cost each file a second. So a test must undo its mocks.
    isolate: false,
    env: { CHECKPOINT_DISABLE: "1" },
  },
});
