import { expect } from "vitest";
import type { Case } from "../../support/case.ts";

const hcl = ({ word, target, rules }) => `
  resource "oxide_project" "it" {
    name        = "project-${word}"
    description = "${word}"
    timeouts    = { create = "1m", read = "1m", update = "1m", delete = "1m" }
  }
  resource "oxide_vpc" "it" {
    project_id  = oxide_project.it.id
    name        = "vpc-${word}"
    description = "${word}"
    dns_name    = "dns-${word}"
    ipv6_prefix = "FD00:0001:2::/48"
  }
  resource "oxide_vpc_subnet" "it" {
    vpc_id      = oxide_vpc.it.id
    name        = "subnet-${word}"
    description = "${word}"
    ipv4_block  = "10.1.0.0/24"
    ipv6_block  = "fd00:1:2:5::/64"
  }
  resource "oxide_vpc_router" "it" {
    vpc_id      = oxide_vpc.it.id
    name        = "router-${word}"
    description = "${word}"
  }
  resource "oxide_vpc_internet_gateway" "it" {
    vpc_id         = oxide_vpc.it.id
    name           = "way-out"
    description    = ""
    cascade_delete = ${word === "two"}
  }
  resource "oxide_vpc_router_route" "it" {
    vpc_router_id = oxide_vpc_router.it.id
    name          = "route-${word}"
    description   = "${word}"
    destination   = { type = "ip_net", value = "${word === "one" ? "0.0.0.0/0" : "192.0.2.0/24"}" }
    target        = ${target}
  }
  resource "oxide_vpc_firewall_rules" "it" {
    vpc_id = oxide_vpc.it.id
    rules  = { ${rules} }
  }
`;

const web = `web = {
  description = "Web"
  action      = "allow"
  direction   = "inbound"
  priority    = 0
  status      = "enabled"
  targets     = [{ type = "subnet", value = oxide_vpc_subnet.it.name }]
  filters = {
    hosts     = [{ type = "ip", value = "FD00::0001" }]
    ports     = ["8000-8080"]
    protocols = [{ type = "tcp" }, { type = "icmp", icmp_type = 0, icmp_code = "1-3" }, { type = "icmp6" }]
  }
}
`;
const rest = `rest = {
  description = ""
  action      = "deny"
  direction   = "outbound"
  priority    = 9
  status      = "disabled"
  targets     = [{ type = "ip_net", value = "10.1.0.0/24" }]
  filters     = {}
}
`;

const lookUp = (type: string, names = "") => `
  data "oxide_${type}" "it" {
    project_name = oxide_project.it.name
    ${type === "vpc" ? "" : "vpc_name = oxide_vpc.it.name"}
    ${type === "vpc_firewall_rules" ? "" : `name = oxide_${type}.it.name`}
    ${names}
    depends_on = [oxide_${type}.it]
  }
`;
const lookups = `
  data "oxide_project" "it" { name = oxide_project.it.name }
  data "oxide_projects" "all" { depends_on = [oxide_project.it] }
  ${["vpc", "vpc_subnet", "vpc_router", "vpc_internet_gateway", "vpc_firewall_rules"].map((type) => lookUp(type)).join("")}
  ${lookUp("vpc_router_route", "vpc_router_name = oxide_vpc_router.it.name")}
`;

async function expectNames(cloud, word: string) {
  for (const type of ["project", "vpc", "vpc_subnet", "vpc_router", "vpc_router_route"]) {
    expect(await cloud(`${type}.it`)).toMatchObject({ name: `${type.split("_").at(-1)}-${word}`, description: word });
  }
}

export const oxideVpc: Case = {
  name: "projects and VPCs",
  steps: [
    {
      name: "creates",
      hcl: hcl({
        word: "one",
        target: '{ type = "internet_gateway", value = oxide_vpc_internet_gateway.it.name }',
        rules: web,
      }),
      async check({ cloud, state }) {
        await expectNames(cloud, "one");
        const vpc_id = state("vpc.it").id;
        expect(await cloud("vpc.it")).toMatchObject({
          project_id: state("project.it").id,
          dns_name: "dns-one",
          ipv6_prefix: "fd00:1:2::/48",
          system_router_id: state("vpc.it").system_router_id,
        });
        expect(await cloud("vpc_subnet.it")).toMatchObject({
          vpc_id,
          ipv4_block: "10.1.0.0/24",
          ipv6_block: "fd00:1:2:5::/64",
        });
        expect(await cloud("vpc_internet_gateway.it")).toMatchObject({ vpc_id, name: "way-out", description: "" });
        expect(await cloud("vpc_router_route.it")).toMatchObject({
          vpc_router_id: state("vpc_router.it").id,
          destination: { type: "ip_net", value: "0.0.0.0/0" },
          target: { type: "internet_gateway", value: "way-out" },
        });
        const { rules } = await cloud("vpc_firewall_rules.it");
        expect(rules).toMatchObject([
          {
            name: "web",
            description: "Web",
            action: "allow",
            direction: "inbound",
            priority: 0,
            status: "enabled",
            targets: [{ type: "subnet", value: "subnet-one" }],
            filters: { hosts: [{ type: "ip" }], ports: ["8000-8080"] },
          },
        ]);
        expect(rules[0].filters.protocols.toSorted((a, b) => a.type.localeCompare(b.type))).toEqual([
          { type: "icmp", value: { icmp_type: 0, code: "1-3" } },
          { type: "icmp6", value: null },
          { type: "tcp" },
        ]);
        expect(state("project.it").time_created).toMatch(/^\d{4}-\d\d-\d\d [\d:.]+ \+0000 UTC$/);
      },
    },
    {
      name: "updates in place, and looks up",
      hcl: hcl({ word: "two", target: '{ type = "drop" }', rules: web + rest }) + lookups,
      plans: {
        "project.it": "updated",
        "vpc.it": "updated",
        "vpc_subnet.it": "updated",
        "vpc_router.it": "updated",
        "vpc_router_route.it": "updated",
        "vpc_internet_gateway.it": "updated",
        "vpc_firewall_rules.it": "updated",
      },
      async check({ cloud, state }) {
        await expectNames(cloud, "two");
        expect((await cloud("vpc.it")).dns_name).toBe("dns-two");
        expect(await cloud("vpc_router_route.it")).toMatchObject({
          destination: { value: "192.0.2.0/24" },
          target: { type: "drop" },
        });
        expect((await cloud("vpc_firewall_rules.it")).rules).toContainEqual(
          expect.objectContaining({
            name: "rest",
            action: "deny",
            direction: "outbound",
            priority: 9,
            status: "disabled",
          }),
        );
        for (const type of ["project", "vpc", "vpc_subnet", "vpc_router", "vpc_router_route", "vpc_internet_gateway"]) {
          const { timeouts: _, cascade_delete: __, ipv6_prefix: ___, ...shared } = state(`${type}.it`);
          expect(state(`data.${type}.it`)).toMatchObject(shared);
        }
        expect(state("data.vpc.it").ipv6_prefix).toBe("fd00:1:2::/48");
        expect(state("data.vpc_firewall_rules.it").rules.rest).toEqual(state("vpc_firewall_rules.it").rules.rest);
        expect(state("data.projects.all").projects.map(({ name }) => name)).toEqual(["project-two", "demo"]);
      },
    },
  ],
  recordsOnImport: ["vpc_internet_gateway.it", "project.it"],
};
