import { describe, expect, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { swiftPath } from "../../support/objects/object-storage.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, blank, make, rewrite, intercept } = useCloud();
const CONTAINER = "objectstorage_container_v1";

describe("a container's keys", () => {
  const plain = { container_sync_key: "plain-sync", metadata: { Temp_URL_Key: "plain-url" } };
  const hidden = { container_sync_key_wo: "hidden-sync", temp_url_key_wo: "hidden-url" };
  const versions = { container_sync_key_wo_version: 1, temp_url_key_wo_version: 1 };

  async function keysOf(name: string) {
    const { headers } = await target.api.send("HEAD", swiftPath(name));
    return ["x-container-sync-key", "x-container-meta-temp-url-key"].map((header) => headers.get(header));
  }

  test.each([
    ["with versions", versions],
    ["without", {}],
  ])("pass from the plain form to the write-only one and back, %s", async (_, more) => {
    const name = uniqueName();
    const container = await make(CONTAINER, { name, ...plain });
    await container.apply({ name, ...hidden, ...more });
    expect(await keysOf(name)).toEqual(["hidden-sync", "hidden-url"]);
    expect(JSON.stringify(await container.refresh())).not.toMatch(/plain-|hidden-/);
    await container.apply({ name, ...plain });
    expect(await keysOf(name)).toEqual(["plain-sync", "plain-url"]);
  });

  test("stay as they are through another update, and go with their versions", async () => {
    const name = uniqueName();
    const container = await make(CONTAINER, { name, ...hidden, ...versions });
    const others = { container_sync_key_wo: "other", temp_url_key_wo: "other" };
    await container.apply({ name, ...others, ...versions, container_read: "a:b", metadata: { a: "1" } });
    expect(await keysOf(name)).toEqual(["hidden-sync", "hidden-url"]);
    await container.apply({ name });
    expect(await keysOf(name)).toEqual([null, null]);
  });

  test("do not reach state by an import", async () => {
    const name = uniqueName();
    await make(CONTAINER, { name, ...hidden });
    expect(JSON.stringify(await (await blank(CONTAINER)).import(name))).not.toContain("hidden-");
  });

  test.each([
    [{ container_sync_key: "a", container_sync_key_wo: "b" }, "Set only one of container_sync_key and"],
    [{ metadata: plain.metadata, temp_url_key_wo: "b" }, "Set only one of temp_url_key_wo and"],
    [{ temp_url_key_wo: "two\nlines" }, /^Invalid temp_url_key_wo: (?!.*lines)/s],
  ])("%j is refused", async (config, message) => {
    await expect((await blank(CONTAINER)).plan({ name: "any", ...config })).rejects.toThrow(message);
  });
});

describe.skipIf(onLab)("a server's password", () => {
  const config = { name: "web", flavor_name: "m1.tiny", image_name: "tiny", network_mode: "none" };
  const withPassword = (admin_pass_wo: string, version: number) => ({
    ...config,
    admin_pass_wo,
    admin_pass_wo_version: version,
  });

  test("is sent at boot, and then only with a new version", async () => {
    const sent: string[] = [];
    rewrite(/^POST .*\/servers/, { request: (body) => sent.push((body.server ?? body.changePassword).adminPass) });
    const server = await make("compute_instance_v2", withPassword("first-secret", 1));
    await server.apply({ ...withPassword("second-secret", 1), name: "renamed" });
    await server.apply(withPassword("third-secret", 2));
    expect(sent).toEqual(["first-secret", "third-secret"]);
  });

  test("is not shown when Nova refuses it, and is tried again", async () => {
    const server = await make("compute_instance_v2", withPassword("first-secret", 1));
    const refusal = { badRequest: { code: 400, message: "Cannot set second-secret." } };
    intercept(/^POST .*\/action/, () => Response.json(refusal, { status: 400 }));
    await expect(server.apply(withPassword("second-secret", 2))).rejects.toThrow("Cannot set ***.");
    expect((await server.plan()).action).toBe("update");
  });
});
