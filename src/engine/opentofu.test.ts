import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ensureEngine } from "./opentofu.ts";
import { platform } from "./platform.ts";

const ARCHIVE = `tofu_1.11.5_${platform()}.tar.gz`;

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "freehold-opentofu-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Serves a release on loopback, after `alter` has had its way with the files. */
async function release(alter: (files: Map<string, Buffer | string>) => void = () => {}) {
  const folder = scratch();
  writeFileSync(join(folder, "tofu"), "#!/bin/sh\necho released\n", { mode: 0o755 });
  const archive = execFileSync("tar", ["-czf", "-", "tofu"], { cwd: folder });
  const sum = createHash("sha256").update(archive).digest("hex");
  const files = new Map<string, Buffer | string>([
    [ARCHIVE, archive],
    ["tofu_1.11.5_SHA256SUMS", `${"0".repeat(64)}  ${ARCHIVE}.sig\n${sum}  ${ARCHIVE}\n`],
  ]);
  alter(files);

  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? "");
    const file = files.get(request.url?.slice(1) ?? "");
    response.writeHead(file === undefined ? 404 : 200).end(file);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const releaseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { requests, options: { env: {}, toolsDir: scratch(), log: () => {}, releaseUrl } };
}

test("installs the release once", async () => {
  const { options, requests } = await release();
  const tofu = await ensureEngine(options);
  expect(execFileSync(tofu, { encoding: "utf8" })).toBe("released\n");
  expect(await ensureEngine(options)).toBe(tofu);
  expect(requests).toHaveLength(2);
  expect(readdirSync(options.toolsDir)).toEqual(["opentofu-1.11.5"]);
});

test.each<[string, (files: Map<string, Buffer | string>) => void, RegExp]>([
  ["an altered archive", (files) => files.set(ARCHIVE, "altered"), /has the SHA-256 \w+, but \w+ was published/],
  ["an unlisted archive", (files) => files.set("tofu_1.11.5_SHA256SUMS", "<html>"), /do not list tofu_/],
  ["missing checksums", (files) => files.delete("tofu_1.11.5_SHA256SUMS"), /SHA256SUMS answered 404/],
])("refuses %s and leaves nothing", async (_, alter, message) => {
  const { options } = await release(alter);
  await expect(ensureEngine(options)).rejects.toThrow(message);
  expect(readdirSync(options.toolsDir)).toEqual([]);
});

test("asks conda for the pinned version from conda-forge, and downloads nothing itself", async () => {
  const { options, requests } = await release();
  const PATH = scratch();
  const conda = '#!/bin/sh\nPATH=/usr/bin:/bin\nmkdir -p "$5/bin" && echo "$@" > "$5/bin/tofu"\n';
  writeFileSync(join(PATH, "mamba"), conda, { mode: 0o755 });
  const tofu = await ensureEngine({ ...options, env: { PATH } });
  expect(readFileSync(tofu, "utf8")).toMatch(/--override-channels --channel conda-forge opentofu=1\.11\.5\n$/);
  expect(requests).toEqual([]);
});

test("installs nothing for a user who has an engine", async () => {
  const { options } = await release();
  expect(await ensureEngine({ ...options, env: { FREEHOLD_ENGINE: process.execPath } })).toBe(process.execPath);
  expect(readdirSync(options.toolsDir)).toEqual([]);
});
