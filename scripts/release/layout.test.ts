import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/engine/hash.ts";
import { scratchFolder } from "../../test/packaged/scratch.ts";
import { publishProvider } from "./layout.ts";

test("a folder keeps its earlier versions and platforms, and never gets other bytes for one", () => {
  const out = scratchFolder();
  const publish = (version: string, platform: string, content: string) =>
    publishProvider(out, { name: "oxide", version, platform, zip: Buffer.from(content) }, `h1:${content}`);
  const mirrored = (file: string) => readFileSync(join(out, "mirror/freehold.internal/freehold/oxide", file), "utf8");
  const stem = "terraform-provider-oxide_0.1.1";
  const registered = (end: string) => readFileSync(join(out, "registry/oxide/0.1.1", `${stem}_${end}`), "utf8");

  publish("0.1.1", "linux_amd64", "a");
  publish("0.1.2", "linux_amd64", "b");
  publish("0.1.1", "darwin_arm64", "c");
  publish("0.1.1", "linux_amd64", "a");
  expect(() => publish("0.1.1", "linux_amd64", "d")).toThrow("exists with other bytes");

  expect(JSON.parse(mirrored("index.json"))).toEqual({ versions: { "0.1.1": {}, "0.1.2": {} } });
  expect(JSON.parse(mirrored("0.1.1.json")).archives).toEqual({
    darwin_arm64: { url: `${stem}_darwin_arm64.zip`, hashes: ["h1:c", `zh:${sha256("c")}`] },
    linux_amd64: { url: `${stem}_linux_amd64.zip`, hashes: ["h1:a", `zh:${sha256("a")}`] },
  });
  expect(mirrored(`${stem}_linux_amd64.zip`)).toBe("a");
  expect(JSON.parse(registered("manifest.json"))).toEqual({ version: 1, metadata: { protocol_versions: ["6.0"] } });
  expect(registered("SHA256SUMS")).toBe(
    ["darwin_arm64.zip", "linux_amd64.zip", "manifest.json"]
      .map((end) => `${sha256(registered(end))}  ${stem}_${end}\n`)
      .join(""),
  );
});
