import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shellAssignments } from "./shell.ts";

test("any value reaches the shell as it is", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a é'\"\\$`()~*#;=\n") });
  fc.assert(
    fc.property(text, (value) => {
      const script = `${shellAssignments({ VALUE: value, "NOT;A NAME": undefined })}printf %s "$VALUE"`;
      expect(execFileSync("/bin/sh", ["-ec", script], { encoding: "utf8" })).toBe(value);
    }),
    { seed: 1, numRuns: 50 },
  );
});
