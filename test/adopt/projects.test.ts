// Projects that are built by hand, each on a simulator of its own.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { startSimulator } from "../../src/simulator/index.ts";
import { scratchFolder } from "../packaged/scratch.ts";
import { login } from "../support/target.ts";
import { adopted, expectImportAndDestroy, expectOnlyImports } from "./support.ts";

async function project(options = {}) {
  const simulator = await startSimulator({ openstack: options });
  onTestFinished(() => simulator.close());
  const [api, admin] = await Promise.all([login(simulator.env), login(simulator.adminEnv)]);
  const make = (plural: string, fields: object, client = api) =>
    client.post(`network/${plural}`, { [plural.replace(/ies$/, "ys").slice(0, -1).replaceAll("-", "_")]: fields });
  async function subnet(name: string, cidr: string, fields = {}) {
    const network = await make("networks", { name, ...fields });
    return make("subnets", { name, network_id: network.id, cidr, ip_version: 4 });
  }
  async function server(name: string, networks: object[] | string, fields = {}) {
    const [{ id: imageRef }] = await api.get("image/images?name=tiny");
    const flavorRef = (await api.get("compute/flavors")).find((flavor) => flavor.name === "m1.tiny").id;
    const { id } = await api.post("compute/servers", { server: { name, imageRef, flavorRef, networks, ...fields } });
    await api.until("the server", async () => (await api.get(`compute/servers/${id}`)).status === "ACTIVE");
    return id;
  }
  return { target: { provider: openstack, env: simulator.env }, simulator, api, admin, make, subnet, server };
}

const reasonsOf = ({ omissions }, type: string) =>
  omissions.filter((omission) => omission.type.includes(type)).map(({ reason }) => reason);

test("names stay text, and namesakes are told apart", async () => {
  const { target, api, make, subnet, server } = await project();
  const names = ['say "hi"', '${file("/etc/passwd")}', "%{ if x }", "two\nlines", "сеть", "网络", "twin", "twin", ""];
  for (const name of names) await make("networks", { name, description: name });
  const groups = [await make("security-groups", { name: "twin" }), await make("security-groups", { name: "twin" })];
  const { network_id } = await subnet("plain", "10.0.0.0/24");
  const metadata = { for: "$${x}", "a b": "\\" };
  await server(names[1], [{ uuid: network_id }], { metadata, security_groups: [{ name: groups[1].id }] });
  await api.call("PUT", `swift/${encodeURIComponent("ファイル %{x}")}`);

  const adoption = await adopted(target);
  expect(adoption.count).toBe(names.length + 6);
  expect(adoption.code).toContain(
    `security_groups = [openstack_networking_secgroup_v2.twin_${groups[1].id.slice(0, 8)}.id]`,
  );
  expect((await adopted(target)).code).toBe(adoption.code);
  await expectImportAndDestroy(target, adoption);
});

test("rarer shapes are imported as they are, and destroyed in order", async () => {
  const { target, api, admin, make, subnet, server } = await project();
  const scope = await make("address-scopes", { name: "corp", ip_version: 4 });
  const pool = await make("subnetpools", {
    name: "corp",
    prefixes: ["10.8.0.0/16"],
    default_prefixlen: 24,
    address_scope_id: scope.id,
  });
  const pooled = await make("networks", { name: "pooled" });
  await make("subnets", { network_id: pooled.id, subnetpool_id: pool.id, ip_version: 4 });
  await make("rbac-policies", {
    object_type: "network",
    object_id: pooled.id,
    action: "access_as_shared",
    target_tenant: admin.projectId,
  });

  const [outside] = await api.get("network/networks?name=public");
  const lan = await subnet("lan", "10.0.0.0/24");
  const router = await make("routers", { name: "edge", external_gateway_info: { network_id: outside.id } });
  const connect = (id, body) => api.put(`network/routers/${id}/add_router_interface`, body);
  await connect(router.id, { subnet_id: lan.id });
  const dual = await make("networks", { name: "dual" });
  for (const cidr of ["fd00:1::/64", "fd00:2::/64"]) {
    await connect(router.id, { subnet_id: (await make("subnets", { network_id: dual.id, cidr, ip_version: 6 })).id });
  }
  const sidePort = await make("ports", { network_id: lan.network_id, fixed_ips: [{ ip_address: "10.0.0.254" }] });
  await connect((await make("routers", { name: "side" })).id, { port_id: sidePort.id });

  const [parent, child] = [
    await make("ports", { network_id: lan.network_id }),
    await make("ports", { network_id: pooled.id }),
  ];
  await make("trunks", {
    port_id: parent.id,
    sub_ports: [{ port_id: child.id, segmentation_type: "vlan", segmentation_id: 7 }],
  });
  await server("nfv", [{ port: parent.id }, { uuid: pooled.id }]);
  await server("island", "none");
  const ip = await make("floatingips", { floating_network_id: outside.id });
  const forwarding = {
    internal_port_id: parent.id,
    internal_ip_address: parent.fixed_ips[0].ip_address,
    internal_port: 22,
  };
  await api.post(`network/floatingips/${ip.id}/port_forwardings`, {
    port_forwarding: { ...forwarding, external_port: 2222, protocol: "tcp" },
  });

  const offices = await make("address-groups", { name: "offices", addresses: ["192.0.2.0/24"] });
  const group = await make("security-groups", { name: "v4 only" });
  await api.remove(
    `network/security-group-rules/${group.security_group_rules.find(({ ethertype }) => ethertype === "IPv6").id}`,
  );
  await make("security-group-rules", {
    security_group_id: group.id,
    direction: "ingress",
    remote_address_group_id: offices.id,
  });

  for (const name of ["a", "b"]) await api.call("PUT", `swift/${name}`);
  for (const [name, other] of ["ab", "ba"])
    await api.call("POST", `swift/${name}`, undefined, { "x-versions-location": other });
  for (const name of ["example.org.", "sub.example.org."])
    await api.post("dns/zones", { name, email: "dns@example.org" });
  await api.post("dns/zones", { name: "copy.example.", type: "SECONDARY", masters: ["192.0.2.53"] });

  const adoption = await adopted(target);
  const { code, addresses } = adoption;
  expect(addresses).toEqual(
    expect.arrayContaining([
      "networking_addressscope.corp",
      "networking_router_interface.side_lan",
      "networking_secgroup_rule.v4_only_egress_any",
      "networking_secgroup_rule.v4_only_ingress_any",
      "dns_zone.copy_example",
    ]),
  );
  expect(addresses.filter((address) => /rbac|trunk|portforwarding|networking_port\./.test(address))).toHaveLength(7);
  expect(code).toMatch(/depends_on = \[[^\]]*openstack_networking_trunk_v2/);
  expect(code).toContain("depends_on = [openstack_dns_zone_v2.example_org]");
  expect(code).toContain('network_mode = "none"');
  expect(code.match(/location = .*/g)).toEqual([
    "location = openstack_objectstorage_container_v1.b.name",
    'location = "a"',
  ]);
  // The one id is that of the other project.
  expect(code.match(/[\da-f]{8}-[\da-f-]{27}|[\da-f]{32}/g)).toEqual([admin.projectId]);
  await expectImportAndDestroy(target, adoption);
});

test("only the project's own objects are adopted, by an administrator too, and the cloud is only read", async () => {
  const { target, simulator, admin, make, subnet } = await project();
  await subnet("mine", "10.0.0.0/24");
  const shared = await make("networks", { name: "campus", shared: true }, admin);
  await make("subnets", { network_id: shared.id, cidr: "10.7.0.0/24", ip_version: 4 }, admin);
  await make("ports", { name: "uplink", network_id: shared.id });
  await make("ports", {
    name: "trove-db",
    network_id: shared.id,
    device_owner: "compute:nova",
    device_id: randomUUID(),
  });

  const before = simulator.requests.length;
  const adoption = await adopted(target);
  const writes = simulator.requests.slice(before).filter(({ method }) => method !== "GET" && method !== "HEAD");
  expect(writes.map(({ path }) => path)).toEqual(["/identity/v3/auth/tokens"]);
  expect(adoption.addresses).toEqual(["networking_network.mine", "networking_subnet.mine", "networking_port.uplink"]);
  expect(adoption.code).toContain("network_id = data.openstack_networking_network_v2.campus.id");
  expect(adoption.code).toMatch(/subnet_id += data\.openstack_networking_subnet_v2\./);
  await expectOnlyImports(adoption);

  const operator = { ...target, env: { ...simulator.adminEnv, OS_PROJECT_NAME: "admin" } };
  expect((await adopted(operator)).addresses.filter((address) => /mine|uplink/.test(address))).toEqual([]);
});

test("filters select objects with their parts, change no label, and look the rest up", async () => {
  const { target, api, make, subnet, server } = await project();
  const { network_id } = await subnet("lan", "10.0.0.0/24");
  const group = await make("security-groups", { name: "web" });
  await make("security-group-rules", { security_group_id: group.id, direction: "ingress", protocol: "icmp" });
  await api.put(`network/security-groups/${group.id}/tags`, { tags: ["shop", "live"] });
  const tagged = await server("web", [{ uuid: network_id }], { tags: ["shop"] });
  await server("web", [{ uuid: network_id }]);
  const selected = async (request) => (await adopted(target, request)).addresses;
  const groupAndRule = ["networking_secgroup.web", "networking_secgroup_rule.web_ingress_icmp"];

  expect(await selected({ tags: ["shop", "live"] })).toEqual(groupAndRule);
  expect(await selected({ names: ["l*", "none"] })).toEqual(["networking_network.lan", "networking_subnet.lan"]);
  expect(await selected({ types: ["openstack_networking_secgroup*"] })).toEqual(groupAndRule);
  const adoption = await adopted(target, { types: ["compute_instance"], tags: ["shop"] });
  expect(adoption.addresses).toEqual([`compute_instance.web_${tagged.slice(0, 8)}`]);
  expect(adoption.code).toContain("uuid = data.openstack_networking_network_v2.lan.id");
  expect(adoption.read("left-out.txt")).toContain(`The filters do not select it:\n  openstack_compute_instance_v2 `);
  await expectOnlyImports(adoption);
  await expect(selected({ types: ["instance"] })).rejects.toThrow(/matches "instance". They are: .*compute_instance/);
});

test("a new image under the old name does not rebuild an adopted server", async () => {
  const { target, admin, server } = await project();
  await server("web", "none");
  const adoption = await adopted(target);
  const [old] = await admin.get("image/images?name=tiny");
  const patch = { "content-type": "application/openstack-images-v2.1-json-patch" };
  await adoption.workspace.run("apply", "-auto-approve");
  await admin.call("PATCH", `image/images/${old.id}`, [{ op: "replace", path: "/name", value: "tiny-old" }], patch);
  const { id } = await admin.post("image/images", {
    name: "tiny",
    visibility: "public",
    disk_format: "raw",
    container_format: "bare",
  });
  await admin.call("PUT", `image/images/${id}/file`, Buffer.from("new"), {
    "content-type": "application/octet-stream",
  });
  expect((await adoption.workspace.plan()).actions).toEqual({});
});

test("what Heat manages, and its parts, are left out", async () => {
  const { target, simulator, api, subnet } = await project();
  const { network_id } = await subnet("stacked", "10.0.0.0/24");
  await api.post("heat/stacks", { stack_name: "app", template: { heat_template_version: "2018-08-31" } });
  // The simulator's Heat makes no networks.
  const resources = [{ resource_type: "OS::Neutron::Net", physical_resource_id: network_id }];
  simulator.intercept(({ url }) => (url.includes("/resources?") ? Response.json({ resources }) : undefined));
  const adoption = await adopted(target);
  expect(adoption.addresses).toEqual([]);
  expect(reasonsOf(adoption, "_subnet_v2")).toEqual(['Heat manages it, in the stack "app"']);
});

test("what cannot be listed, read or described is reported as a failure, and the rest is adopted", async () => {
  const { target, simulator, make, subnet } = await project({ withoutExtensions: ["fwaas_v2", "trunk"] });
  const [hidden, odd] = [await subnet("hidden", "10.0.0.0/24"), await subnet("odd", "10.1.0.0/24")];
  await make("ports", { name: "on hidden", network_id: hidden.network_id });
  const refusal = (body) => Response.json(body, { status: 403, headers: { "x-openstack-request-id": "req-1" } });
  simulator.intercept(({ url }) => {
    if (url.includes("/lbaas/loadbalancers")) return refusal({ faultstring: "Policy does not allow this." });
    if (url.endsWith(`/subnets/${hidden.id}`)) return refusal({ NeutronError: { message: "Not\nyours." } });
    if (url.endsWith(`/subnets/${odd.id}`)) return Response.json({ subnet: { ...odd, ipv6_ra_mode: "psychic" } });
  });

  const adoption = await adopted(target);
  expect(adoption.addresses).toEqual([
    "networking_network.hidden",
    "networking_network.odd",
    "networking_port.on_hidden",
  ]);
  expect(adoption.code).toContain(`subnet_id  = "${hidden.id}"`);
  expect(
    adoption.omissions
      .filter(({ isFailure }) => isFailure)
      .map(({ reason }) => reason)
      .sort(),
  ).toEqual([
    expect.stringMatching(/^It could not be read: .*Not yours/),
    expect.stringMatching(/^Its type cannot describe it: ipv6_ra_mode must be/),
    "The cloud refuses to list these: Policy does not allow this.",
  ]);
});

test("nothing is overwritten, and nothing is written after an error", async () => {
  const { target, simulator } = await project();
  const taken = scratchFolder({ "main.tf": "# mine" });
  await expect(adopted(target, { folder: taken })).rejects.toThrow("already has main.tf, and nothing is overwritten");
  await expect(adopted(target, { folder: join(taken, "main.tf") })).rejects.toThrow("it is not a folder");
  expect(readdirSync(taken)).toEqual(["main.tf"]);

  const raced = scratchFolder({ "README.md": "" });
  const stop = simulator.intercept(() => void writeFileSync(join(raced, "provider.tf"), "# mine"));
  await expect(adopted(target, { folder: raced }).finally(stop)).rejects.toThrow("already has provider.tf");

  const folder = join(taken, "new");
  await expect(adopted(target, { folder, region: "Mars" })).rejects.toThrow('no region "Mars", only: RegionOne');
  await expect(adopted(target, { folder, env: {} })).rejects.toThrow(/auth_url/);
  simulator.intercept(({ url }) =>
    url.includes("/volumes/detail") ? new Response("<html>", { status: 404 }) : undefined,
  );
  await expect(adopted(target, { folder })).rejects.toThrow(/404/);
  expect(existsSync(folder)).toBe(false);
});

test("objects are read from lists, so that more of them cost no more requests", async () => {
  const { target, simulator, make, subnet } = await project();
  const { network_id } = await subnet("lan", "10.0.0.0/22");
  for (let index = 0; index < 300; index++) await make("ports", { name: `port ${index}`, network_id });
  const before = simulator.requests.length;
  expect((await adopted(target)).count).toBe(302);
  expect(simulator.requests.length - before).toBeLessThan(70);
});
