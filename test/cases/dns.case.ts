import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const ALL_PROJECTS = { "x-auth-all-projects": "true" };

/** Designate does not check the project of a quota, so the case's name serves as one that nobody else uses. */
const common = `
locals {
  zone = "\${var.name}.test."
}
resource "openstack_dns_zone_share_v2" "demo" {
  zone_id           = openstack_dns_zone_v2.main.id
  target_project_id = var.demo
  project_id        = var.own
}
resource "openstack_dns_zone_v2" "given" {
  name  = "given-\${local.zone}"
  email = "dns@example.test"
}
resource "openstack_dns_transfer_accept_v2" "given" {
  zone_transfer_request_id = openstack_dns_transfer_request_v2.given.id
  key                      = openstack_dns_transfer_request_v2.given.key
  disable_status_check     = false
  value_specs              = {}
}
`;

const first = `${common}
resource "openstack_dns_zone_v2" "main" {
  name        = local.zone
  email       = "dns@example.test"
  description = "Public"
  ttl         = 600
  type        = "PRIMARY"
  attributes  = { tier = "gold" }
  project_id  = var.own
}
resource "openstack_dns_recordset_v2" "www" {
  zone_id     = openstack_dns_zone_v2.main.id
  name        = "www.\${local.zone}"
  type        = "AAAA"
  records     = ["2001:db8::1", "2001:db8::2"]
  ttl         = 300
  description = "Web"
  project_id  = var.own
}
resource "openstack_dns_recordset_v2" "text" {
  zone_id     = openstack_dns_zone_v2.main.id
  name        = local.zone
  records     = ["token=abc", "\\"v=spf1 -all\\""]
  value_specs = { type = "TXT" }
}
resource "openstack_dns_transfer_request_v2" "given" {
  zone_id     = openstack_dns_zone_v2.given.id
  description = "Yours"
  value_specs = { target_project_id = var.own }
}
resource "openstack_dns_quota_v2" "main" {
  project_id        = var.name
  zones             = 3
  zone_recordsets   = 40
  zone_records      = 50
  recordset_records = 6
  api_export_size   = 70
}
data "openstack_dns_zone_v2" "main" {
  name         = local.zone
  email        = "dns@example.test"
  all_projects = true
  depends_on   = [openstack_dns_recordset_v2.www, openstack_dns_recordset_v2.text]
}
data "openstack_dns_zone_share_v2" "demo" {
  zone_id           = openstack_dns_zone_v2.main.id
  target_project_id = var.demo
  all_projects      = true
  depends_on        = [openstack_dns_zone_share_v2.demo]
}
`;

const second = `${common}
resource "openstack_dns_zone_v2" "main" {
  name       = local.zone
  email      = "noc@example.test"
  ttl        = 900
  attributes = { tier = "silver" }
}
resource "openstack_dns_zone_v2" "copy" {
  name                 = "copy-\${local.zone}"
  masters              = ["127.0.0.1:5354"]
  disable_status_check = true
  value_specs          = { type = "SECONDARY" }
}
resource "openstack_dns_recordset_v2" "www" {
  zone_id = openstack_dns_zone_v2.main.id
  name    = "www.\${local.zone}"
  records = ["2001:DB8:0::2", "2001:db8::3"]
  type    = "AAAA"
  ttl     = 0
}
resource "openstack_dns_recordset_v2" "text" {
  zone_id              = openstack_dns_zone_v2.main.id
  name                 = local.zone
  type                 = "TXT"
  records              = ["\\"token=abc\\"", "\\"v=spf1 -all\\""]
  disable_status_check = false
  value_specs          = { type = "TXT" }
}
resource "openstack_dns_transfer_request_v2" "given" {
  zone_id              = openstack_dns_zone_v2.given.id
  target_project_id    = var.own
  disable_status_check = false
  value_specs          = { target_project_id = var.own }
}
resource "openstack_dns_quota_v2" "main" {
  project_id   = var.name
  zones        = 0
  zone_records = -1
}
data "openstack_dns_recordset_v2" "servers" {
  zone_id    = openstack_dns_zone_v2.main.id
  name       = local.zone
  type       = "NS"
  project_id = var.own
}
`;

const quotasOf = async ({ api, vars }) =>
  JSON.parse((await api.send("GET", `dns/quotas/${vars.name}`, undefined, ALL_PROJECTS)).text);

export const dns: Case = {
  name: "DNS",
  asAdmin: true,
  async setUp({ api, name, undo }) {
    undo(() => api.call("DELETE", `dns/quotas/${name}`, undefined, ALL_PROJECTS));
    const [demo] = (await api.send("GET", "identity/projects?name=demo").then(({ text }) => JSON.parse(text))).projects;
    return { own: api.projectId, demo: demo.id };
  },
  steps: [
    {
      name: "creates zones and record sets, shares and transfers them, and finds them",
      hcl: first,
      async check(scene) {
        const { state, cloud, vars } = scene;
        const zone = await cloud("dns_zone_v2.main");
        const shown = { name: `${vars.name}.test.`, type: "PRIMARY", description: "Public", ttl: 600, masters: [] };
        expect(zone).toMatchObject({ ...shown, email: "dns@example.test", attributes: { tier: "gold" }, shared: true });
        const www = await cloud("dns_recordset_v2.www");
        expect(www).toMatchObject({ type: "AAAA", ttl: 300, description: "Web", status: "ACTIVE" });
        expect(www.records.sort()).toEqual(["2001:db8::1", "2001:db8::2"]);
        expect(await cloud("dns_recordset_v2.text")).toMatchObject({ type: "TXT", ttl: null, project_id: vars.own });
        expect(await cloud("dns_zone_share_v2.demo")).toMatchObject({ target_project_id: vars.demo });
        expect(await cloud("dns_transfer_request_v2.given")).toMatchObject({
          status: "COMPLETE",
          description: "Yours",
          target_project_id: vars.own,
          key: state("dns_transfer_accept_v2.given").key,
        });
        expect(await quotasOf(scene)).toEqual({
          zones: 3,
          zone_recordsets: 40,
          zone_records: 50,
          recordset_records: 6,
          api_export_size: 70,
        });

        expect(state("data.dns_zone_v2.main")).toMatchObject({
          ...shown,
          id: zone.id,
          project_id: vars.own,
          pool_id: zone.pool_id,
          attributes: { tier: "gold" },
          status: expect.stringMatching(/ACTIVE|PENDING/),
          serial: expect.any(Number),
          version: expect.any(Number),
          created_at: `${zone.created_at.slice(0, 19)}Z`,
          updated_at: expect.stringMatching(/^2.*Z$/),
          transferred_at: "0001-01-01T00:00:00Z",
        });
        const { id } = state("dns_zone_share_v2.demo");
        expect(state("data.dns_zone_share_v2.demo")).toMatchObject({ id, share_id: id, project_id: vars.own });
      },
    },
    {
      name: "edits them in place, and takes another spelling for no change",
      hcl: second,
      plans: {
        "dns_zone_v2.main": "updated",
        "dns_zone_v2.copy": "created",
        "dns_recordset_v2.www": "updated",
        "dns_transfer_request_v2.given": "updated",
        "dns_quota_v2.main": "updated",
      },
      async check(scene) {
        const { state, cloud } = scene;
        const edited = { email: "noc@example.test", ttl: 900, description: "", attributes: { tier: "silver" } };
        expect(await cloud("dns_zone_v2.main")).toMatchObject(edited);
        expect(await cloud("dns_zone_v2.copy")).toMatchObject({ type: "SECONDARY", masters: ["127.0.0.1:5354"] });
        const www = await cloud("dns_recordset_v2.www");
        expect(www).toMatchObject({ ttl: null, description: "", status: "ACTIVE" });
        expect(www.records.sort()).toEqual(["2001:DB8:0::2", "2001:db8::3"]);
        expect(await cloud("dns_transfer_request_v2.given")).toMatchObject({ description: "" });
        expect(await quotasOf(scene)).toMatchObject({ zones: 0, zone_records: -1, zone_recordsets: 40 });
        const servers = { records: [expect.stringMatching(/^ns1\./)], ttl: null };
        expect(state("data.dns_recordset_v2.servers")).toMatchObject(servers);
      },
    },
  ],
  recordsOnImport: [
    "dns_recordset_v2.text",
    "dns_transfer_accept_v2.given",
    "dns_transfer_request_v2.given",
    "dns_zone_v2.copy",
  ],
  withoutDeletion: ["dns_quota_v2.main"],
  leavesOut: { "dns_transfer_request_v2.key": "Designate chooses it, so a plan refuses one that is set." },
};
