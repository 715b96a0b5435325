import { expect, test } from "vitest";
import { firewallRule, useRack } from "./rack.ts";

const { blank, make, demo } = useRack();

const ID = "11111111-2222-4333-8444-555555555555";
const named = { name: "it", description: "" };
const inProject = { ...named, project_id: ID };
const route = { ...named, vpc_router_id: ID, destination: { type: "ip", value: "10.0.0.1" }, target: { type: "drop" } };
const filters = (filters) => ({ vpc_id: ID, rules: { it: firewallRule({ filters }) } });
const ranges = (...pairs) => ({
  ...named,
  ranges: pairs.map(([first_address, last_address]) => ({ first_address, last_address })),
});
const silo = { ...named, discoverable: true, quotas: { cpus: 0, memory: 0, storage: 0 }, tls_certificates: [] };
const saml = {
  ...named,
  silo: "tenant",
  acs_url: "https://tenant.example/acs",
  slo_url: "https://tenant.example/slo",
  idp_entity_id: "entity",
  sp_client_id: "client",
  technical_contact_email: "ops@example.com",
  idp_metadata_source: { type: "base64_encoded_xml", data: btoa("<EntityDescriptor/>") },
};

test.each([
  ["project", { ...named, name: "Web" }, "name must begin with a lower-case letter"],
  ["project", { ...named, name: "web-" }, "name cannot end with a hyphen"],
  ["project", { ...named, name: "a".repeat(64) }, "name must have 1 to 63"],
  ["project", { ...named, name: ID.replace("1", "a") }, "name cannot be a UUID"],
  ["vpc", { ...inProject, dns_name: "a.b" }, "dns_name may hold only"],
  ["vpc", { ...inProject, dns_name: "it", project_id: "demo" }, "project_id must be an id"],
  ["vpc", { ...inProject, dns_name: "it", ipv6_prefix: "2001:db8::/48" }, "ipv6_prefix must be a /48 within"],
  ["vpc_subnet", { ...named, vpc_id: ID, ipv4_block: "10.0.0.0/33" }, "ipv4_block must be an IPv4 network"],
  ["vpc_router_route", { ...route, target: { type: "ip" } }, "target needs a value"],
  ["vpc_router_route", { ...route, target: { type: "drop", value: "it" } }, "target cannot have a value"],
  [
    "vpc_router_route",
    { ...route, destination: { type: "ip_net", value: "10.0.0.1" } },
    /destination .* must be an IP network/,
  ],
  ["vpc_firewall_rules", { vpc_id: ID, rules: { a_b: firewallRule() } }, 'rule name "a_b" may hold only'],
  ["vpc_firewall_rules", filters({ ports: ["90-80"] }), "ports must be a number from 1 to 65535"],
  ["vpc_firewall_rules", filters({ hosts: [] }), "hosts cannot be empty"],
  ["vpc_firewall_rules", filters({ protocols: [{ type: "tcp", icmp_type: 0 }] }), "cannot have an icmp_type"],
  ["vpc_firewall_rules", filters({ protocols: [{ type: "icmp", icmp_code: "1" }] }), "without an icmp_type"],
  ["floating_ip", { ...inProject, ip: "10.0.0.1", ip_version: "v4" }, /ip.*ip_version/],
  ["external_subnet", inProject, "either subnet or prefix_len"],
  ["external_subnet", { ...inProject, prefix_len: 33, ip_version: "v4" }, "prefix_len must be at most 32"],
  ["image", { ...inProject, os: "", version: "" }, "either source_snapshot_id or source_file"],
  ["ssh_key", { ...named, public_key: "-----BEGIN OPENSSH PRIVATE KEY-----" }, "public_key must be a public key"],
  ["ip_pool", ranges(["10.0.0.10", "10.0.0.9"]), /ranges .* ends before it begins/],
  ["ip_pool", ranges(["10.0.0.5", "10.0.0.20"], ["10.0.0.1", "10.0.0.5"]), /ranges .* overlap/],
  ["ip_pool", ranges(["10.0.0.1", "10.0.0.2"], ["fd00::1", "fd00::2"]), "ranges cannot mix IP versions"],
  [
    "subnet_pool_member",
    { subnet_pool_id: ID, subnet: "10.0.0.0/8", min_prefix_length: 25, max_prefix_length: 24 },
    "cannot exceed",
  ],
  ["silo", { ...silo, mapped_fleet_roles: { owner: ["admin"] } }, "mapped_fleet_roles may have only the keys"],
  ["silo_saml_identity_provider", { ...saml, idp_metadata_source: { type: "url" } }, "idp_metadata_source needs url"],
])("the plan for a bad %s names the rule (%#)", async (type, config, fault) => {
  await expect((await blank(type)).plan(config)).rejects.toThrow(fault);
});

test("an IP pool takes its version from its ranges, keeps it, and ignores their order", async () => {
  const pool = await make("ip_pool", ranges(["fd55::1", "fd55::2"], ["fd55::5", "fd55::6"]));
  expect((await pool.plan(ranges(["FD55::5", "fd55::6"], ["fd55::1", "fd55::2"]))).action).toBe("none");
  await expect(pool.plan(ranges(["10.0.0.1", "10.0.0.2"]))).rejects.toThrow("ranges must be IPv6");
});

test("a floating IP is replaced only for a version that it does not have", async () => {
  const ip = await make("floating_ip", { ...named, project_id: await demo(), ip_version: "v4" });
  expect((await ip.plan({ ...ip.config, ip_version: null })).action).toBe("update");
  expect((await ip.plan({ ...ip.config, ip_version: "v6" })).action).toBe("replace");
});

test("edits that the API cannot make are refused, and an identity provider says that it stays", async () => {
  const tenant = await make("silo", { ...silo, name: "tenant", identity_mode: "saml_jit" });
  await expect(tenant.plan({ ...silo, name: "tenant" })).rejects.toThrow("identity_mode cannot change");
  const provider = await make("silo_saml_identity_provider", saml);
  await expect(provider.plan({ ...saml, sp_client_id: "other" })).rejects.toThrow("sp_client_id cannot change");
  await provider.destroy();
  expect(provider.warnings).toEqual([expect.stringContaining("stays in its silo")]);
});
