import { describe, expect, onTestFinished, test } from "vitest";
import { nodeImage } from "../cases/container-infra.case.ts";
import { hasParts, uniqueName, useTarget } from "../support/target.ts";
import { NO_SUCH_ID } from "./target.ts";

const target = useTarget();
const [TEMPLATES, CLUSTERS] = ["magnum/clustertemplates", "magnum/clusters"];

// Without `accept`, a refused version comes with no text.
const at = (version: string) => ({ "openstack-api-version": `container-infra ${version}`, accept: "application/json" });
const replace = (name: string, value: unknown) => ({ op: "replace", path: `/${name}`, value });

async function refuses(status: number, message: string, ...request) {
  const answer = await target.api.send(...request);
  expect({ status: answer.status, ...JSON.parse(answer.text) }).toMatchObject({
    status,
    errors: [{ status, detail: expect.stringContaining(message) }],
  });
}

async function make(collection: string, fields: object) {
  const path = `${collection}/${(await target.api.post(collection, { name: uniqueName(), ...fields })).uuid}`;
  onTestFinished(() => target.api.remove(path));
  return path;
}

async function settled(path: string, fields: object) {
  const read = async () => JSON.parse((await target.api.send("GET", path)).text);
  await expect.poll(read, { timeout: 90_000, interval: 100 }).toMatchObject(fields);
  return read();
}

async function basics() {
  const image_id = await nodeImage(target.api, uniqueName());
  onTestFinished(() => target.api.remove(`image/images/${image_id}`));
  return { coe: "kubernetes", image_id };
}

describe.runIf(hasParts(["magnum"]))("Magnum", () => {
  test("a template takes a chosen id, checks what it names, and is patched with text", async () => {
    const [fields, uuid] = [await basics(), crypto.randomUUID()];
    const path = await make(TEMPLATES, { ...fields, uuid });
    const defaults = { cluster_distro: "ubuntu", network_driver: "flannel", floating_ip_enabled: true };
    expect(await target.api.get(path)).toMatchObject({ uuid, ...defaults, updated_at: null });
    expect((await target.api.get(path)).labels).toEqual({});

    await refuses(409, "already exists", "POST", TEMPLATES, { ...fields, uuid });
    await refuses(400, "(vm, None, kubernetes) not supported", "POST", TEMPLATES, { ...fields, image_id: "tiny" });
    await refuses(400, "Unable to find flavor none", "POST", TEMPLATES, { ...fields, flavor_id: "none" });
    await refuses(400, "Unable to find fixed network", "POST", TEMPLATES, { ...fields, fixed_network: NO_SUCH_ID });
    await refuses(400, "field/attribute no_proxy", "POST", TEMPLATES, { ...fields, no_proxy: "" });
    await refuses(403, "public or hidden", "POST", TEMPLATES, { ...fields, public: true });
    await refuses(400, 'Unknown argument: "name"', "GET", `${TEMPLATES}?name=a`);
    await refuses(404, `ClusterTemplate ${NO_SUCH_ID} could not be found.`, "GET", `${TEMPLATES}/${NO_SUCH_ID}`);

    await refuses(400, "Wrong type", "PATCH", path, [replace("labels", { a: "1" })]);
    await refuses(400, "can not be removed", "PATCH", path, [{ op: "remove", path: "/external_network_id" }]);
    const patched = await target.api.call("PATCH", path, [
      replace("labels", "{'a': '1'}"),
      replace("tls_disabled", "true"),
    ]);
    expect(patched).toMatchObject({ labels: { a: "1" }, tls_disabled: true });
  });

  test("a cluster holds its template, and counts the nodes of all its groups", async () => {
    const template = await make(TEMPLATES, { ...(await basics()), labels: { a: "1", b: "2", c: "3" } });
    const fields = { cluster_template_id: template.split("/").at(-1) };
    await refuses(400, "cannot be an even number", "POST", CLUSTERS, { ...fields, master_count: 2 });
    await refuses(400, "master_lb_enabled is False", "POST", CLUSTERS, { ...fields, master_count: 3 });
    await refuses(400, "to zero is not supported", "POST", CLUSTERS, { ...fields, node_count: 0 }, at("1.9"));
    await refuses(404, "Unable to find keypair none", "POST", CLUSTERS, { ...fields, keypair: "none" });
    const { name } = await target.api.get(template);
    const byName = [
      `ClusterTemplate ${name} could not be found`,
      "POST",
      CLUSTERS,
      { cluster_template_id: name },
    ] as const;
    await refuses(400, ...byName, at("1.9"));
    await refuses(404, ...byName, at("1.10"));

    const cluster = await make(CLUSTERS, { ...fields, labels: { a: "1", b: 5, d: "4" } });
    expect(await settled(cluster, { status: "CREATE_COMPLETE" })).toMatchObject({
      create_timeout: 60,
      labels: { b: "5" },
      labels_overridden: { b: "2" },
      labels_skipped: { c: "3" },
      labels_added: { d: "4" },
    });
    await refuses(400, "is referenced by", "DELETE", template);
    await refuses(400, "is referenced by", "PATCH", template, [replace("no_proxy", "localhost")]);
    await target.api.call("PATCH", template, [replace("name", uniqueName())]);

    const groups = `${cluster}/nodegroups`;
    await refuses(406, "not supported for this version", "GET", groups, undefined, at("1.8"));
    await refuses(409, "already exists", "POST", groups, { name: "default-worker" });
    await refuses(409, "should be less or equal to node_count", "POST", groups, { name: "a", min_node_count: 2 });
    await refuses(400, "master nodegroups", "POST", groups, { name: "a", role: "master" });
    await refuses(400, "default nodegroup", "DELETE", `${groups}/default-worker`);
    await target.api.post(groups, { name: "extra", node_count: 2, max_node_count: 2 });
    await settled(`${groups}/extra`, { status: "CREATE_COMPLETE" });
    await settled(cluster, { status: "UPDATE_COMPLETE", node_count: 3 });
    await refuses(400, "outside the allowed range", "POST", `${cluster}/actions/resize`, {
      nodegroup: "extra",
      node_count: 3,
    });
    await refuses(409, "max_node_count for extra is invalid", "PATCH", `${groups}/extra`, [
      replace("max_node_count", 1),
    ]);
    await refuses(400, "internal attribute", "PATCH", `${groups}/extra`, [replace("node_count", 1)]);
    await refuses(400, "invalid csr", "POST", "magnum/certificates", {
      cluster_uuid: cluster.split("/").at(-1),
      csr: "x",
    });
  });
});
