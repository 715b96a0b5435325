import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test } from "vitest";
import { refusal, useRack } from "./rack.ts";

const { target, connect, blank, make, intercept, demo } = useRack();
const dir = mkdtempSync(join(tmpdir(), "freehold-image-"));
const CHUNK = 512 * 1024;

afterAll(() => rmSync(dir, { recursive: true }));
afterEach(async () => {
  for (const path of ["disks", "snapshots"]) expect(await target.api.get(`${path}?project=demo`)).toEqual([]);
});

async function configOf(name: string, contents: Buffer | string = "boot") {
  writeFileSync(join(dir, name), contents);
  return { project_id: await demo(), name, description: "", os: "os", version: "1", source_file: join(dir, name) };
}

test("an upload sends each block in its place, but for chunks of zeros", async () => {
  const contents = Buffer.concat([Buffer.alloc(CHUNK, "abc"), Buffer.alloc(CHUNK), Buffer.from("end")]);
  const disk = Buffer.alloc(2 * CHUNK + 512);
  const writes = [];
  intercept(/bulk-write$/, async (forward, request) => {
    const { offset, base64_encoded_data } = await request.clone().json();
    writes.push(`${offset}+${disk.write(base64_encoded_data, offset, "base64")}`);
    return forward();
  });
  await make("image", await configOf("whole", contents));
  expect(writes.sort()).toEqual([`0+${CHUNK}`, `${2 * CHUNK}+512`]);
  expect(disk.equals(Buffer.concat([contents], disk.length))).toBe(true);
});

test.each(["bulk-write-start", "bulk-write", "images"])("a failure at %s leaves nothing", async (step) => {
  intercept(new RegExp(`^POST .*/${step}$`), () => refusal(400, "InvalidRequest", "no luck"));
  await expect(make("image", await configOf("failed"))).rejects.toThrow("no luck");
});

test("Ctrl-C leaves nothing", async () => {
  const provider = await connect();
  intercept(/bulk-write$/, () => {
    provider.session.stop();
    return refusal(503, "ServiceUnavailable", "later");
  });
  await expect(provider.resource("oxide_image").apply(await configOf("stopped"))).rejects.toThrow(/: stopped/);
});

test("a file with another hash makes no image", async () => {
  await expect(make("image", { ...(await configOf("other")), source_sha256: "0".repeat(64) })).rejects.toThrow(
    "SHA-256 is",
  );
  expect(await target.api.exists("images/other?project=demo")).toBe(false);
});

test.each([
  ["", "is empty"],
  [Buffer.from("514649fb00000003", "hex"), "qcow2"],
])("the plan refuses a file that is no raw image (%#)", async (contents, fault) => {
  await expect((await blank("image")).plan(await configOf("bad", contents))).rejects.toThrow(fault);
});

test("an image that was promoted by hand stays so, and imports without a replacement", async () => {
  const image = await make("image", await configOf("shared"));
  await target.api.post(`images/${image.state.id}/promote`);
  expect((await image.plan()).action).toBe("none");
  const copy = await blank("image");
  await copy.import(image.state.id);
  expect((await copy.plan(image.config)).action).toBe("update");
});
