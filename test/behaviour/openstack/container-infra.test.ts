import { Pkcs10CertificateRequest } from "@peculiar/x509";
import { describe, expect, onTestFinished, test } from "vitest";
import { certificateRequest } from "../../../src/providers/openstack/containerinfra/certificate-request.ts";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { nodeImage } from "../../cases/container-infra.case.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { hasParts, onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, resource, make, intercept, rewrite, writesOf } = useCloud();
const [TEMPLATE, CLUSTER, GROUP] = ["clustertemplate", "cluster", "nodegroup"].map(
  (name) => `containerinfra_${name}_v1`,
);

async function templateConfig(fields = {}, distro?: string) {
  const image = await nodeImage(target.api, uniqueName(), distro);
  onTestFinished(() => target.api.remove(`image/images/${image}`));
  return { name: uniqueName(), coe: "kubernetes", image, ...fields };
}

const templateId = async (fields = {}) => (await make(TEMPLATE, await templateConfig(fields))).state.id;
const edit = (driven, changes) => driven.apply({ ...driven.config, ...changes });
const actionOf = async (driven, changes) => (await driven.plan({ ...driven.config, ...changes })).action;

test("a certificate request is signed with its own key", async () => {
  const request = new Pkcs10CertificateRequest((await certificateRequest("admin", "system:masters")).request);
  expect(request.subject).toBe("O=system:masters, CN=admin");
  expect(await request.verify()).toBe(true);
});

describe.runIf(hasParts(["magnum"]))("a template", () => {
  test("takes its flavors from the environment, and follows it", async () => {
    const under = async (env) => (await drive(openstack, { ...target.env, ...env })).resource(`openstack_${TEMPLATE}`);
    const config = await templateConfig();
    const first = await under({ OS_MAGNUM_FLAVOR: "m1.tiny", OS_MAGNUM_MASTER_FLAVOR: "m1.small" });
    const { id } = await first.apply(config);
    onTestFinished(() => first.destroy());
    await first.inherit(first.state);
    expect((await first.plan()).action).toBe("none");

    const second = await under({ OS_MAGNUM_FLAVOR: "m1.medium" });
    await second.inherit(first.state);
    expect(second.state).toMatchObject({ flavor: "m1.tiny", master_flavor: "m1.small" });
    await second.apply(config);
    expect(await target.api.get(`magnum/clustertemplates/${id}`)).toMatchObject({
      flavor_id: "m1.medium",
      master_flavor_id: null,
    });
  });

  test("keeps awkward labels and its own distribution, and is replaced only to lose its external network", async () => {
    const template = await make(
      TEMPLATE,
      await templateConfig({ cluster_distro: "fedora-coreos", external_network_id: "public" }),
    );
    const labels = { "a'b": 'x,y="z"\\\n', é: "😀" };
    expect(await edit(template, { labels })).toMatchObject({ labels, cluster_distro: "fedora-coreos" });
    expect(await actionOf(template, { external_network_id: "other" })).toBe("update");
    expect(await actionOf(template, { external_network_id: null })).toBe("replace");
  });

  test("is not taken for gone when the endpoint is wrong", async () => {
    const { state } = await make(TEMPLATE, await templateConfig());
    // As the lab answers an unknown path.
    const body = { errors: [{ request_id: "", code: "", status: 404, title: "Not Found", detail: "", links: [] }] };
    const headers = { "x-openstack-request-id": "req-1" };
    if (!onLab) intercept(/\/wrong\//, () => Response.json(body, { status: 404, headers }));
    const { url } = target.api.catalog.find(({ type }) => type === "container-infra").endpoints[0];
    const astray = await drive(openstack, target.env, { endpoint_overrides: { "container-infra": `${url}/wrong/v1` } });
    const copy = astray.resource(`openstack_${TEMPLATE}`);
    await copy.inherit(state);
    await expect(copy.refresh()).rejects.toThrow("does not offer this path");
  });
});

describe.runIf(hasParts(["magnum"]))("a cluster", () => {
  test("survives the labels that an upgrade changes, and is replaced only for labels that it lacks", async () => {
    const old = await make(TEMPLATE, await templateConfig({ labels: { kube_tag: "v1.31.0", cni: "a" } }));
    const next = await templateId({ labels: { kube_tag: "v1.32.0", cni: "a" } });
    const labels = { kube_tag: "v1.31.0" };
    const cluster = await make(CLUSTER, { cluster_template_id: old.state.name, labels, merge_labels: true });
    expect((await cluster.plan()).action).toBe("none");
    await expect(edit(old, { no_proxy: "localhost" })).rejects.toThrow(/is referenced by[\s\S]*Add a second template/);

    expect(await edit(cluster, { cluster_template_id: next })).toMatchObject({ coe_version: "v1.32.0", labels });
    expect((await cluster.plan()).action).toBe("none");
    expect(await actionOf(cluster, { labels: { kube_tag: "v1.32.0" }, create_timeout: 5 })).toBe("update");
    expect(await actionOf(cluster, { labels: { kube_tag: "v1.32.0", cni: "a" }, merge_labels: false })).toBe("update");
    expect(await actionOf(cluster, { labels: { kube_tag: "v1.32.0" }, merge_labels: false })).toBe("replace");
    expect(await actionOf(cluster, { labels: { kube_tag: "v1.33.0" } })).toBe("replace");
  });

  test("that fails to build stays in state with the reason, and refuses a resize that would be dropped", async () => {
    const cluster_template_id = await templateId();
    const cluster = await resource(CLUSTER);
    const config = { name: uniqueName(), cluster_template_id, labels: { lab_failure: "No valid host" } };
    await expect(cluster.apply(config)).rejects.toThrow(/CREATE_FAILED[\s\S]*default-worker: No valid host/);
    expect((await cluster.refresh()).kubeconfig).toEqual({});
    await expect(edit(cluster, { node_count: 2 })).rejects.toThrow("CREATE_FAILED");
  });

  test("stays in state when an operator gives it a template that its project cannot see", async () => {
    const hidden = await admin.make(TEMPLATE, await templateConfig());
    const cluster = await blank(CLUSTER);
    const { id } = await cluster.apply({ name: uniqueName(), cluster_template_id: await templateId() });
    onTestFinished(() => target.admin.remove(`magnum/clusters/${id}`));
    await target.admin.post(`magnum/clusters/${id}/actions/upgrade`, {
      cluster_template: hidden.state.id,
      max_batch_size: 1,
    });
    await expect(cluster.refresh()).rejects.toThrow(`ClusterTemplate ${hidden.state.id} could not be found`);
  });

  test("has node groups that shrink to nothing within moving bounds, collide, and fail by themselves", async () => {
    const cluster = await make(CLUSTER, { name: uniqueName(), cluster_template_id: await templateId() });
    const config = { cluster_id: cluster.state.id, name: "extra", node_count: 3, min_node_count: 2, max_node_count: 3 };
    const group = await make(GROUP, config);
    await expect((await blank(GROUP)).apply(config)).rejects.toThrow(`tofu import ADDRESS ${cluster.state.id}/extra`);
    expect((await (await blank(GROUP)).import(`${cluster.state.id}/extra`)).id).toBe(group.state.id);
    expect((await cluster.plan()).action).toBe("none");

    await expect(edit(group, { node_count: 4 })).rejects.toThrow("must be from min_node_count to max_node_count");
    const none = { node_count: 0, min_node_count: 0, max_node_count: null };
    expect(await edit(group, none)).toMatchObject(none);

    const failing = { cluster_id: cluster.state.id, name: "failing", labels: { lab_failure: "No valid host" } };
    await expect((await resource(GROUP)).apply(failing)).rejects.toThrow("CREATE_FAILED. No valid host");
    expect((await edit(group, { node_count: 1 })).node_count).toBe(1);
  });
});

describe.runIf(!onLab)("on the simulator, a cluster", () => {
  test("gets its kubeconfig once, and is read without one by a run that may not ask", async () => {
    const cluster = await make(CLUSTER, { name: "web", cluster_template_id: await templateId() });
    const { id, kubeconfig } = cluster.state;
    expect(await writesOf(() => cluster.refresh())).toEqual([]);
    expect(cluster.state.kubeconfig).toEqual(kubeconfig);

    const readOnly = (await drive(openstack, { ...target.env, FREEHOLD_READ_ONLY: "1" })).resource(cluster.typeName);
    expect((await readOnly.import(id)).kubeconfig).toEqual({});
    expect(readOnly.warnings.join()).toContain("FREEHOLD_READ_ONLY");

    intercept(/certificates/, () =>
      Response.json({ errors: [{ detail: "Policy doesn't allow it." }] }, { status: 403 }),
    );
    const reader = await blank(CLUSTER);
    expect((await reader.import(id)).kubeconfig).toEqual({});
    expect(reader.warnings.join()).toContain("Policy doesn't allow it.");
  });

  test("is waited for while it has no node groups, as it is made and as it is deleted", async () => {
    const cluster_template_id = await templateId();
    // As the lab answers in that moment.
    const detail = "Invalid input for field/attribute master_count. Value: '0'. Value should be greater or equal to 1";
    let [isBare, refusals] = [false, 0];
    intercept(/\/clusters(\/[^/]+)?$/, ({ method }) => {
      const wasBare = isBare;
      isBare = method !== "GET";
      if (isBare || !wasBare) return undefined;
      refusals++;
      return Response.json({ errors: [{ status: 400, detail }] }, { status: 400 });
    });
    const cluster = await make(CLUSTER, { name: "web", cluster_template_id });
    const { id } = cluster.state;
    await cluster.destroy();
    expect(refusals).toBe(2);
    expect((await target.api.send("GET", `magnum/clusters/${id}`)).status).toBe(404);
  });

  test("is kept when its driver cannot upgrade, and reports a delete that fails", async () => {
    const heat = await make(TEMPLATE, await templateConfig({}, "fedora-coreos"));
    const other = await templateId();
    const cluster = await make(CLUSTER, { name: "web", cluster_template_id: heat.state.id });
    await expect(edit(cluster, { cluster_template_id: other })).rejects.toThrow("Heat driver is not supported");
    expect(cluster.state.cluster_template_id).toBe(heat.state.id);

    let isAsked = false;
    intercept(/^DELETE/, () => {
      isAsked = true;
      return new Response(null, { status: 204 });
    });
    const failed = { status: "DELETE_FAILED", status_reason: "A port is in use" };
    rewrite(/^GET .*\/clusters\/[^/]+$/, { reply: (body) => isAsked && Object.assign(body, failed) });
    await expect(cluster.destroy()).rejects.toThrow("DELETE_FAILED. A port is in use");
    expect(cluster.state).not.toBeNull();
  });
});
