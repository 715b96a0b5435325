import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { GIB } from "./instance-scene.ts";
import { firewallRule } from "./rack.ts";

/**
 * One object of every type, or several, in the order of their creation. Each has a type, a label, its arguments given
 * the ids so far, and perhaps an edit in place.
 */
export function useEstate() {
  const dir = mkdtempSync(join(tmpdir(), "freehold-estate-"));
  const source_file = join(dir, "image.raw");
  writeFileSync(source_file, "boot");
  afterAll(() => rmSync(dir, { recursive: true }));

  const named = (type: string, name: string, more = (_) => ({}), edit = undefined) => ({
    ...{ type, label: name, edit },
    config: (id) => ({ name, description: "", ...more(id) }),
  });
  const inProject = (type: string, name: string, more = (_) => ({}), edit = undefined) =>
    named(type, name, (id) => ({ project_id: id.project, ...more(id) }), edit);
  const unnamed = (type: string, config, edit = undefined) => ({ type, label: type, config, edit });
  const renamed = (name: string) => () => ({ name: `${name}-2`, description: "edited" });
  const disk = (name: string) => inProject("disk", name, () => ({ size: GIB, block_size: 512 }));
  const group = (type: string, name: string) => inProject(type, name, () => ({ policy: "allow" }), renamed(name));
  const subnet = (name: string, ipv4_block: string) =>
    named("vpc_subnet", name, (id) => ({ vpc_id: id.vpc, ipv4_block }), renamed(name));
  const nic = (id, name: string, on: string, description = "") => ({
    ...{ name, description, vpc_id: id.vpc, subnet_id: id[on] },
    ip_config: { v4: { ip: "auto" } },
  });
  const ranges = (...thirds: number[]) => ({
    ranges: thirds.map((third) => ({ first_address: `10.9.${third}.1`, last_address: `10.9.${third}.9` })),
  });
  const link = (stem: string, pool: string) =>
    unnamed(
      `${stem}_silo_link`,
      (id) => ({ [`${stem}_id`]: id[pool], silo_id: id.silo, is_default: false }),
      () => ({ is_default: true }),
    );
  const small = { ncpus: 1, memory: GIB };

  return [
    named("project", "project", undefined, renamed("project")),
    named("ssh_key", "key", () => ({ public_key: "ssh-ed25519 AAAA" })),
    inProject("vpc", "vpc", () => ({ dns_name: "vpc" }), renamed("vpc")),
    subnet("front", "10.1.0.0/24"),
    subnet("back", "10.2.0.0/24"),
    subnet("side", "10.3.0.0/24"),
    named("vpc_router", "router", (id) => ({ vpc_id: id.vpc }), renamed("router")),
    named(
      "vpc_router_route",
      "route",
      (id) => ({ vpc_router_id: id.router, destination: { type: "ip", value: "10.7.0.1" }, target: { type: "drop" } }),
      renamed("route"),
    ),
    named("vpc_internet_gateway", "gateway", (id) => ({ vpc_id: id.vpc })),
    unnamed(
      "vpc_firewall_rules",
      (id) => ({ vpc_id: id.vpc, rules: { a: firewallRule(), b: firewallRule() } }),
      () => ({ rules: { b: firewallRule(), c: firewallRule() } }),
    ),
    ...["boot", "data", "old", "wal", "logs"].map(disk),
    inProject("snapshot", "snapshot", (id) => ({ disk_id: id.boot })),
    inProject(
      "image",
      "image",
      () => ({ os: "os", version: "1", source_file, promoted: true }),
      () => ({ promoted: false }),
    ),
    inProject("floating_ip", "first", () => ({ ip_version: "v4" }), renamed("first")),
    inProject("floating_ip", "second", () => ({ ip_version: "v4" })),
    group("affinity_group", "together"),
    group("anti_affinity_group", "apart"),
    group("anti_affinity_group", "away"),
    inProject(
      "instance",
      "server",
      (id) => ({
        ...small,
        disk_attachments: [id.boot, id.old, id.data],
        network_interfaces: [nic(id, "net0", "front"), nic(id, "net1", "back")],
        external_ips: { ephemeral: [{ ip_version: "v4" }], floating: [{ id: id.first }] },
        anti_affinity_groups: [id.apart],
        ssh_public_keys: [id.key],
      }),
      (id) => ({
        ncpus: 2,
        disk_attachments: [id.boot, id.wal, id.data, id.logs],
        network_interfaces: [nic(id, "net1", "back", "edited"), nic(id, "net2", "side")],
        external_ips: { floating: [{ id: id.second }] },
        anti_affinity_groups: [id.away],
      }),
    ),
    inProject(
      "instance",
      "guest",
      (id) => ({ ...small, network_interfaces: [nic(id, "net0", "front")] }),
      () => ({ external_ips: { ephemeral: [{ ip_version: "v4" }] } }),
    ),
    unnamed("affinity_group_member", (id) => ({ group_id: id.together, instance_id: id.guest })),
    unnamed("anti_affinity_group_member", (id) => ({ group_id: id.apart, instance_id: id.guest })),
    inProject("external_subnet", "routed", () => ({ prefix_len: 28 }), renamed("routed")),
    unnamed("external_subnet_attachment", (id) => ({ external_subnet_id: id.routed, instance_id: id.guest })),
    named(
      "silo",
      "silo",
      () => ({
        discoverable: true,
        identity_mode: "saml_jit",
        quotas: { cpus: 1, memory: 0, storage: 0 },
        tls_certificates: [],
      }),
      () => ({ quotas: { cpus: 2, memory: 0, storage: 0 } }),
    ),
    named("silo_saml_identity_provider", "login", (id) => ({
      ...{ silo: id.silo, acs_url: "https://a.example", slo_url: "https://a.example", idp_entity_id: "entity" },
      ...{ sp_client_id: "client", technical_contact_email: "ops@example.com" },
      idp_metadata_source: { type: "base64_encoded_xml", data: "AAAA" },
    })),
    named(
      "ip_pool",
      "addresses",
      () => ranges(1, 2),
      () => ({ description: "edited", ...ranges(2, 3) }),
    ),
    link("ip_pool", "addresses"),
    named("subnet_pool", "networks", () => ({ ip_version: "v4" }), renamed("networks")),
    unnamed("subnet_pool_member", (id) => ({ subnet_pool_id: id.networks, subnet: "100.71.0.0/16" })),
    link("subnet_pool", "networks"),
    named("address_lot", "lot", () => ({ kind: "infra", blocks: ranges(8).ranges })),
  ];
}

/** Creates the estate. Resolves to its ids and its resources, both by label. */
export async function build(estate, provider) {
  const [id, made] = [{}, {}];
  for (const { type, label, config } of estate) {
    made[label] = provider.resource(`oxide_${type}`);
    id[label] = (await made[label].apply(config(id))).id;
  }
  return { id, made };
}

const IN_PROJECT = [
  "instances",
  "disks",
  "snapshots",
  "images",
  "floating-ips",
  "external-subnets",
  "affinity-groups",
  "anti-affinity-groups",
  "vpcs",
];
const ON_TOP = [
  "projects",
  "me/ssh-keys",
  "images",
  "system/silos",
  "system/ip-pools",
  "system/subnet-pools",
  "system/networking/address-lot",
];

/** Everything that the rack lists, from the silo down to routes, less what it makes along with a project or VPC. */
export async function idsOnRack(api): Promise<string[]> {
  const all = async (paths: string[]) => (await Promise.all(paths.map(api.get))).flat();
  const below = (key: string, parents, paths: string[]) =>
    all(parents.flatMap(({ id }) => paths.map((path) => `${path}?${key}=${id}`)));
  const projects = await all(["projects"]);
  const vpcs = await below("project", projects, ["vpcs"]);
  const routers = (await below("vpc", vpcs, ["vpc-routers"])).filter(({ kind }) => kind === "custom");
  const objects = [
    ...(await all(ON_TOP)),
    ...(await below("project", projects, IN_PROJECT)),
    ...(await below("vpc", vpcs, ["vpc-subnets", "internet-gateways"])),
    ...routers,
    ...(await below("router", routers, ["vpc-router-routes"])),
  ];
  return objects.flatMap(({ id, name }) => (name === "default" ? [] : id)).sort();
}
