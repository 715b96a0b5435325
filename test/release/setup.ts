// Builds a release, and installs its providers on each engine as a CI job would: from the mirror, with a fixed lock file.
import { once } from "node:events";
import { chmodSync, copyFileSync, createReadStream, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { release } from "../../scripts/release/release.ts";
import { platform } from "../../src/engine/platform.ts";
import { PROVIDER_NAMES, providerAddress } from "../../src/engine/providers.ts";
import { makeAuthority } from "../../src/http/testing/certificates.ts";
import { isThorough } from "../faults/seeds.ts";
import { Job, requiring } from "./job.ts";

export async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "freehold-release-test-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    chmodSync(folder, 0o755);
    const out = join(folder, "release");
    await release(out, [platform()], () => {});

    // Copies, because the user that runs them may not be able to reach the originals.
    const engines = (process.env.FREEHOLD_ENGINES || process.env.FREEHOLD_ENGINE)
      .split(delimiter)
      .map((path, index) => {
        const name = basename(path).includes("tofu") ? "tofu" : "terraform";
        mkdirSync(join(folder, name));
        copyFileSync(path, join(folder, name, name));
        // Unpacking and hashing a provider takes an engine seconds, so a sample has all of them on the first engine only.
        return {
          name,
          folder: join(folder, name),
          providers: index === 0 || isThorough ? PROVIDER_NAMES : ["openstack"],
        };
      });
    await installFromMirror(join(out, "mirror"), engines);
    provide("release", { out, engines });
    return remove;
  } catch (error) {
    remove();
    throw error;
  }
}

async function installFromMirror(mirror: string, engines) {
  const authority = await makeAuthority("mirror");
  const server = createServer(await authority.issue("localhost"), (request, response) => {
    const path = new URL(request.url, "https://localhost").pathname;
    response.setHeader("content-type", path.endsWith(".json") ? "application/json" : "application/zip");
    createReadStream(join(mirror, path))
      .on("error", () => response.writeHead(404).end())
      .pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const settings = `provider_installation {\n  network_mirror {\n    url = "https://127.0.0.1:${server.address().port}/"\n  }\n}\n`;

  async function install(engine, name: string) {
    const job = new Job(engine, {}, join(engine.folder, name));
    const lock = lockEntry(mirror, providerAddress(name));
    job.write({
      "main.tf": requiring(name),
      ".terraform.lock.hcl": lock,
      "ca.pem": authority.cert,
      ".terraformrc": settings,
    });
    await job.ok("SSL_CERT_FILE=ca.pem $ENGINE init -lockfile=readonly");
  }
  try {
    await Promise.all(engines.flatMap((engine) => engine.providers.map((name) => install(engine, name))));
  } finally {
    server.close().closeAllConnections();
  }
}

/** From the mirror's own hashes. Every later command of the engine holds the unpacked files to the `h1:` one. */
function lockEntry(mirror: string, address: string) {
  const read = (file: string) => JSON.parse(readFileSync(join(mirror, address, file), "utf8"));
  const [version] = Object.keys(read("index.json").versions);
  const { hashes } = read(`${version}.json`).archives[platform()];
  return `provider "${address}" {\n  version = "${version}"\n  hashes  = ${JSON.stringify(hashes)}\n}\n`;
}
