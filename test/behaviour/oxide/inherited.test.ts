import { expect, test } from "vitest";
import { firewallRule, useRack } from "./rack.ts";

// State in the shape that oxidecomputer/oxide 0.21 stores, for objects that are made through the rack's API.

const { target, blank, demo } = useRack();

const named = { name: "old", description: "Old" };
const goTime = (time: string) => time.replace("T", " ").replace(/(\.\d*[1-9])0*Z$|(\.0+)?Z$/, "$1 +0000 UTC");

/** Expects an empty plan, and a refresh that changes nothing which an output may show. */
async function expectTakeover(type: string, config, stored, version = 0) {
  const resource = await blank(type);
  const state = { ...config, ...stored, timeouts: null };
  const upgraded = await resource.inherit(state, version);
  expect(await resource.plan(config), type).toMatchObject({ action: "none", warnings: [] });
  if (!Array.isArray(stored.rules)) expect(resource.state, type).toMatchObject(state);
  return upgraded;
}

/** Makes an object, and takes it over with the named fields of the reply as its computed values. */
async function takeOver(type: string, path: string, config, { body = {}, computed = [], stored = {} } = {}) {
  const reply = await target.api.post(path, { ...named, ...body });
  const made = reply.lot ?? reply;
  const values = Object.fromEntries(computed.map((name) => [name, reply[name] ?? null]));
  const times = { time_created: goTime(made.time_created), time_modified: goTime(made.time_modified) };
  await expectTakeover(type, { ...named, ...config }, { id: made.id, ...times, ...values, ...stored });
  return made.id;
}

test("networks", async () => {
  const project_id = await takeOver("project", "projects", {});
  const body = { dns_name: "old" };
  const vpc_id = await takeOver(
    "vpc",
    `vpcs?project=${project_id}`,
    { project_id, ...body },
    { body, computed: ["ipv6_prefix", "system_router_id"] },
  );
  const block = { ipv4_block: "10.0.0.0/24" };
  await takeOver(
    "vpc_subnet",
    `vpc-subnets?vpc=${vpc_id}`,
    { vpc_id, ...block },
    { body: block, computed: ["ipv6_block"] },
  );
  await takeOver(
    "vpc_internet_gateway",
    `internet-gateways?vpc=${vpc_id}`,
    { vpc_id },
    { stored: { cascade_delete: false } },
  );
  const vpc_router_id = await takeOver("vpc_router", `vpc-routers?vpc=${vpc_id}`, { vpc_id }, { computed: ["kind"] });
  const ends = { destination: { type: "ip", value: "10.1.1.1" }, target: { type: "drop" } };
  await takeOver(
    "vpc_router_route",
    `vpc-router-routes?router=${vpc_router_id}`,
    { vpc_router_id, ...ends },
    { body: ends, computed: ["kind"] },
  );
});

test("what a project holds", async () => {
  const project_id = await demo();
  const key = { public_key: "ssh-ed25519 AAAA\n" };
  await takeOver("ssh_key", "me/ssh-keys", key, { body: key, computed: ["silo_user_id"] });
  await takeOver(
    "anti_affinity_group",
    "anti-affinity-groups?project=demo",
    { project_id, policy: "fail" },
    { body: { policy: "fail", failure_domain: "sled" }, computed: ["failure_domain"] },
  );
  await takeOver(
    "floating_ip",
    "floating-ips?project=demo",
    { project_id },
    {
      body: { address_allocator: { type: "auto", pool_selector: { type: "auto", ip_version: "v4" } } },
      computed: ["ip", "ip_pool_id"],
      stored: { instance_id: "", ip_version: "" },
    },
  );
  const external_subnet_id = await takeOver(
    "external_subnet",
    "external-subnets?project=demo",
    { project_id, prefix_len: 28 },
    {
      body: { allocator: { type: "auto", prefix_length: 28 } },
      computed: ["subnet", "subnet_pool_id", "subnet_pool_member_id"],
      stored: { instance_id: "", ip_version: null },
    },
  );
  const size = 2 ** 30;
  const instance = await target.api.post("instances?project=demo", {
    ...named,
    hostname: "old",
    ncpus: 1,
    memory: size,
    start: false,
  });
  await target.api.reaches(instance.id, "stopped");
  await target.api.post(`external-subnets/${external_subnet_id}/attach`, { instance: instance.id });
  await expectTakeover(
    "external_subnet_attachment",
    { external_subnet_id, instance_id: instance.id },
    { id: external_subnet_id },
  );

  const disk_backend = { type: "distributed", disk_source: { type: "blank", block_size: 512 } };
  const disk = await target.api.post("disks?project=demo", { ...named, size, disk_backend });
  const id = await takeOver(
    "snapshot",
    "snapshots?project=demo",
    { project_id, disk_id: disk.id },
    { body: { disk: "old" }, computed: ["size"] },
  );
  const system = { os: "alpine", version: "3" };
  await takeOver(
    "image",
    "images?project=demo",
    { project_id, ...system, source_snapshot_id: id },
    {
      body: { ...system, source: { type: "snapshot", id } },
      computed: ["size", "block_size", "digest"],
    },
  );
});

test("silos and pools", async () => {
  const { api } = target;
  const silo = {
    discoverable: true,
    identity_mode: "saml_jit",
    quotas: { cpus: 1, memory: 0, storage: 0 },
    tls_certificates: [],
  };
  const silo_id = await takeOver("silo", "system/silos", silo, {
    body: silo,
    stored: { tls_certificates: null, admin_group_name: null, mapped_fleet_roles: {} },
  });
  const saml = {
    acs_url: "https://old.example/acs",
    slo_url: "https://old.example/slo",
    idp_entity_id: "entity",
    sp_client_id: "client",
    technical_contact_email: "ops@example.com",
    idp_metadata_source: { type: "base64_encoded_xml", data: btoa("<EntityDescriptor/>") },
  };
  await takeOver(
    "silo_saml_identity_provider",
    "system/identity-providers/saml?silo=old",
    { silo: "old", ...saml },
    { body: saml },
  );
  const lot = { kind: "pool", blocks: [{ first_address: "10.8.0.1", last_address: "10.8.0.9" }] };
  await takeOver("address_lot", "system/networking/address-lot", lot, { body: lot, computed: ["blocks"] });

  const pools = {
    ip_pool: await takeOver("ip_pool", "system/ip-pools", {}, { stored: { ranges: null } }),
    subnet_pool: await takeOver(
      "subnet_pool",
      "system/subnet-pools",
      { ip_version: "v4" },
      { body: { ip_version: "v4" } },
    ),
  };
  for (const [type, id] of Object.entries(pools)) {
    await api.post(`system/${type.replace("_", "-")}s/old/silos`, { silo: silo_id, is_default: true });
    const config = { [`${type}_id`]: id, silo_id, is_default: true };
    await expectTakeover(`${type}_silo_link`, config, { id: `${id}/${silo_id}` });
    expect(await (await blank(`${type}_silo_link`)).import("old/old")).toMatchObject(config);
  }
  const subnet = "100.72.0.0/16";
  const { id, min_prefix_length, max_prefix_length } = await api.post("system/subnet-pools/old/members/add", {
    subnet,
  });
  await expectTakeover(
    "subnet_pool_member",
    { subnet_pool_id: "old", subnet },
    { id, min_prefix_length, max_prefix_length },
  );
});

const protocol = { type: "tcp", icmp_type: null, icmp_code: null };
const storedRule = (protocols) => firewallRule({ name: "ssh", filters: { hosts: null, ports: ["22"], protocols } });

test.each([
  [0, [{ ...storedRule(["TCP"]), id: "a rule's id", time_created: "then", time_modified: "then" }]],
  [0, [storedRule([protocol])]],
  [1, [storedRule([protocol])]],
  [2, { ssh: storedRule([protocol]) }],
])("firewall rules at schema version %i", async (version, rules) => {
  const vpc_id = (await target.api.get("vpcs/default?project=demo")).id;
  const ssh = firewallRule({ filters: { ports: ["22"], protocols: [{ type: "tcp" }] } });
  await target.api.put(`vpc-firewall-rules?vpc=${vpc_id}`, { rules: [{ ...ssh, name: "ssh" }] });
  // The incumbent makes up an id, and has none after an import.
  for (const id of ["11111111-2222-4333-8444-555555555555", null]) {
    const upgraded = await expectTakeover("vpc_firewall_rules", { vpc_id, rules: { ssh } }, { id, rules }, version);
    expect(upgraded.rules).toEqual({ ssh: storedRule([protocol]) });
  }
});
