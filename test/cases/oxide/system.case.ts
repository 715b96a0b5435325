import { expect } from "vitest";
import { selfSignedCertificate } from "../../../src/sdk/protocol/certificate.ts";
import type { Case } from "../../support/case.ts";

const hcl = ({ word, ranges, cpus, isDefault }) => `
  resource "oxide_silo" "it" {
    name               = "tenant"
    description        = "A tenant"
    discoverable       = false
    identity_mode      = "saml_jit"
    admin_group_name   = "admins"
    mapped_fleet_roles = { admin = ["viewer", "admin"] }
    quotas             = { cpus = ${cpus}, memory = ${cpus} * pow(2, 30), storage = ${cpus} * pow(2, 40) }
    tls_certificates   = [{ name = "api", description = "", cert = var.cert, key = var.key, service = "external_api" }]
  }
  resource "oxide_silo_saml_identity_provider" "it" {
    silo                    = oxide_silo.it.id
    name                    = "login"
    description             = "Login"
    acs_url                 = "https://tenant.example/acs"
    slo_url                 = "https://tenant.example/slo"
    idp_entity_id           = "entity"
    sp_client_id            = "client"
    technical_contact_email = "ops@example.com"
    group_attribute_name    = "groups"
    idp_metadata_source     = { type = "base64_encoded_xml", data = base64encode("<EntityDescriptor/>") }
    signing_keypair         = { private_key = base64encode("private"), public_cert = base64encode("public") }
  }
  resource "oxide_ip_pool" "it" {
    name        = "pool-${word}"
    description = "${word}"
    ranges      = [${ranges.map(([first, last]) => `{ first_address = "10.9.0.${first}", last_address = "10.9.0.${last}" }`)}]
  }
  resource "oxide_ip_pool_silo_link" "it" {
    ip_pool_id = oxide_ip_pool.it.id
    silo_id    = oxide_silo.it.id
    is_default = ${isDefault}
  }
  resource "oxide_subnet_pool" "it" {
    name        = "pool-${word}"
    description = "${word}"
    ip_version  = "v6"
  }
  resource "oxide_subnet_pool_member" "it" {
    subnet_pool_id    = oxide_subnet_pool.it.id
    subnet            = "fd77:0000::/48"
    min_prefix_length = 56
    max_prefix_length = 64
  }
  resource "oxide_subnet_pool_silo_link" "it" {
    subnet_pool_id = oxide_subnet_pool.it.id
    silo_id        = oxide_silo.it.id
    is_default     = ${isDefault}
  }
  resource "oxide_address_lot" "it" {
    name        = "lot"
    description = "A lot"
    kind        = "infra"
    blocks      = [for n in [1, ${cpus}] : { first_address = "10.8.\${n}.1", last_address = "10.8.\${n}.9" }]
  }
`;

const lookups = `
  data "oxide_silo" "it" { name = oxide_silo.it.id }
  data "oxide_address_lot" "it" { name = oxide_address_lot.it.id }
  data "oxide_ip_pool" "it" { name = var.default_pool }
  data "oxide_system_ip_pools" "all" { depends_on = [oxide_ip_pool.it] }
  data "oxide_subnet_pool" "it" {
    name       = oxide_subnet_pool.it.name
    depends_on = [oxide_subnet_pool_member.it]
  }
`;

async function expectRack({ api, cloud, state }, { word, ranges, cpus, isDefault }) {
  const silo = `system/silos/${state("silo.it").id}`;
  expect(await api.get(`${silo}/quotas`)).toMatchObject({ cpus, memory: cpus * 2 ** 30, storage: cpus * 2 ** 40 });
  for (const pools of ["ip-pools", "subnet-pools"]) {
    const linked = { name: `pool-${word}`, description: word, is_default: isDefault };
    expect(await api.get(`${silo}/${pools}`)).toMatchObject([linked]);
  }
  const items = await api.get(`system/ip-pools/pool-${word}/ranges`);
  expect(new Set(items.map(({ range }) => range))).toEqual(
    new Set(ranges.map(([first, last]) => ({ first: `10.9.0.${first}`, last: `10.9.0.${last}` }))),
  );
  const { lot, blocks } = await cloud("address_lot.it");
  expect(lot).toMatchObject({ name: "lot", description: "A lot", kind: "infra" });
  expect(blocks.map(({ last_address }) => last_address).sort()).toEqual(["10.8.1.9", `10.8.${cpus}.9`]);
}

const first = {
  word: "one",
  ranges: [
    [50, 59],
    [1, 9],
  ],
  cpus: 2,
  isDefault: true,
};
const second = {
  word: "two",
  ranges: [
    [70, 70],
    [50, 59],
    [1, 19],
  ],
  cpus: 4,
  isDefault: false,
};

export const oxideSystem: Case = {
  name: "silos, pools and address lots",
  async setUp({ api }) {
    const { cert, key } = selfSignedCertificate();
    return { cert, key, default_pool: (await api.get("ip-pools")).find(({ is_default }) => is_default).name };
  },
  steps: [
    {
      name: "creates",
      hcl: hcl(first),
      async check(scene) {
        const { cloud, state } = scene;
        await expectRack(scene, first);
        expect(await cloud("silo.it")).toMatchObject({
          name: "tenant",
          description: "A tenant",
          discoverable: false,
          identity_mode: "saml_jit",
          admin_group_name: "admins",
          mapped_fleet_roles: { admin: ["admin", "viewer"] },
        });
        expect(state("silo.it").tls_certificates).toBeNull();
        expect(await cloud("silo_saml_identity_provider.it")).toMatchObject({
          name: "login",
          description: "Login",
          acs_url: "https://tenant.example/acs",
          slo_url: "https://tenant.example/slo",
          idp_entity_id: "entity",
          sp_client_id: "client",
          technical_contact_email: "ops@example.com",
          group_attribute_name: "groups",
          public_cert: btoa("public"),
        });
        expect((await cloud("subnet_pool.it")).ip_version).toBe("v6");
        expect(await cloud("subnet_pool_member.it")).toMatchObject([
          { id: state("subnet_pool_member.it").id, subnet: "fd77::/48", min_prefix_length: 56, max_prefix_length: 64 },
        ]);
      },
    },
    {
      name: "updates, and looks up",
      hcl: hcl(second) + lookups,
      plans: {
        "silo.it": "updated",
        "ip_pool.it": "updated",
        "ip_pool_silo_link.it": "updated",
        "subnet_pool.it": "updated",
        "subnet_pool_silo_link.it": "updated",
        "address_lot.it": "replaced",
      },
      async check(scene) {
        const { state } = scene;
        await expectRack(scene, second);
        expect(state("data.silo.it")).toMatchObject({
          description: "A tenant",
          discoverable: false,
          identity_mode: "saml_jit",
        });
        expect(state("data.address_lot.it")).toMatchObject({ kind: "infra", blocks: state("address_lot.it").blocks });
        expect(state("data.ip_pool.it").is_default).toBe(true);
        expect(state("data.system_ip_pools.all").ip_pools.map(({ name }) => name)).toContain("pool-two");
        expect(state("data.subnet_pool.it")).toMatchObject({
          ip_version: "v6",
          members: [{ subnet: "fd77::/48", min_prefix_length: 56, max_prefix_length: 64 }],
        });
      },
    },
  ],
  recordsOnImport: ["silo_saml_identity_provider.it"],
};
