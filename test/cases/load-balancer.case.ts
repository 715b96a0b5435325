import { expect } from "vitest";
import type { Case } from "../support/case.ts";
import { storeCertificates } from "./load-balancer-secrets.ts";

/** The whole stack. `pick` chooses between what the first and the second version say. */
const stack = (pick: (first: string, second?: string) => string, server = "10.40.0.21") => `
resource "openstack_networking_network_v2" "app" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "app" {
  network_id = openstack_networking_network_v2.app.id
  cidr       = "10.40.0.0/24"
}
resource "openstack_networking_secgroup_v2" "vip" {
  count = 2
  name  = "\${var.name}-\${count.index}"
}
resource "openstack_compute_instance_v2" "web" {
  name        = var.name
  image_name  = "tiny"
  flavor_name = "m1.tiny"
  network {
    uuid        = openstack_networking_subnet_v2.app.network_id
    fixed_ip_v4 = "${server}"
  }
}
resource "openstack_lb_loadbalancer_v2" "app" {
  name                  = var.name
  vip_subnet_id         = openstack_networking_subnet_v2.app.id
  vip_address           = "10.40.0.10"
  loadbalancer_provider = "amphora"
  security_group_ids    = [openstack_networking_secgroup_v2.vip[${pick("0", "1")}].id]
  tags                  = ${pick('["a", "b"]', '["b", "c"]')}
  ${pick('description = "first"\nvip_qos_policy_id = var.qos')}
}
resource "openstack_lb_listener_v2" "tls" {
  loadbalancer_id           = openstack_lb_loadbalancer_v2.app.id
  name                      = "\${var.name}${pick("", "-2")}"
  protocol                  = "TERMINATED_HTTPS"
  protocol_port             = 443
  default_tls_container_ref = ${pick("var.certificate", "var.other_certificate")}
  connection_limit          = ${pick("100", "-1")}
  timeout_client_data       = ${pick("1000", "1001")}
  timeout_member_connect    = ${pick("2000", "2001")}
  timeout_member_data       = ${pick("3000", "3001")}
  timeout_tcp_inspect       = ${pick("4000", "0")}
  tls_ciphers               = "ECDHE-RSA-AES${pick("256-GCM-SHA384", "128-GCM-SHA256")}"
  tls_versions              = ${pick('["TLSv1.2"]', '["TLSv1.3", "TLSv1.2"]')}
  alpn_protocols            = ${pick('["h2", "http/1.1"]', '["http/1.1"]')}
  ${pick(
    `description                 = "first"
     sni_container_refs          = [var.other_certificate]
     client_authentication       = "MANDATORY"
     client_ca_tls_container_ref = var.ca
     client_crl_container_ref    = var.crl
     hsts_max_age                = 3600
     hsts_include_subdomains     = true
     hsts_preload                = true
     allowed_cidrs               = ["10.0.0.0/8", "192.0.2.0/24"]
     insert_headers              = { X-Forwarded-For = "true" }
     tags                        = ["a"]`,
    "admin_state_up = false",
  )}
}
resource "openstack_lb_pool_v2" "web" {
  listener_id = openstack_lb_listener_v2.tls.id
  name        = var.name
  protocol    = "HTTP"
  lb_method   = "${pick("ROUND_ROBIN", "LEAST_CONNECTIONS")}"
  ${pick(
    `description          = "first"
     tags                 = ["a"]
     tls_enabled          = true
     tls_container_ref    = var.certificate
     ca_tls_container_ref = var.ca
     crl_container_ref    = var.crl
     tls_ciphers          = "ECDHE-RSA-AES256-GCM-SHA384"
     tls_versions         = ["TLSv1.3"]
     alpn_protocols       = ["h2"]
     persistence {
       type        = "APP_COOKIE"
       cookie_name = "session"
     }`,
    "admin_state_up = false",
  )}
}
resource "openstack_lb_member_v2" "web" {
  pool_id       = openstack_lb_pool_v2.web.id
  subnet_id     = openstack_networking_subnet_v2.app.id
  address       = openstack_compute_instance_v2.web.access_ip_v4
  protocol_port = 80
  weight        = ${pick("5", "0")}
  ${pick(
    `name            = "web"
     backup          = true
     monitor_address = "10.40.0.99"
     monitor_port    = 8080
     tags            = ["a"]`,
    "admin_state_up = false",
  )}
}
resource "openstack_lb_monitor_v2" "web" {
  pool_id          = openstack_lb_pool_v2.web.id
  type             = "HTTP"
  delay            = ${pick("10", "20")}
  timeout          = ${pick("5", "6")}
  max_retries      = ${pick("2", "3")}
  max_retries_down = ${pick("4", "5")}
  url_path         = "${pick("/health", "/ready")}"
  http_method      = "${pick("HEAD", "GET")}"
  expected_codes   = "${pick("200-204", "200,301")}"
  ${pick('name = "web"\nhttp_version = "1.1"\ndomain_name = "www.example.test"', "admin_state_up = false")}
}
resource "openstack_lb_pool_v2" "api" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.app.id
  protocol        = "HTTP"
  lb_method       = "SOURCE_IP"
  ${pick("", 'tls_enabled = true\npersistence {\n type = "SOURCE_IP"\n}')}
}
resource "openstack_lb_members_v2" "api" {
  pool_id = openstack_lb_pool_v2.api.id
  member {
    address       = "10.40.0.50"
    protocol_port = 80
    ${pick(
      `name            = "stays"
       weight          = 7
       backup          = true
       monitor_address = "10.40.0.98"
       monitor_port    = 81`,
      "admin_state_up = false",
    )}
  }
  member {
    address       = openstack_compute_instance_v2.web.access_ip_v4
    protocol_port = ${pick("8000", "8001")}
    subnet_id     = openstack_networking_subnet_v2.app.id
  }
}
resource "openstack_lb_l7policy_v2" "api" {
  listener_id = openstack_lb_listener_v2.tls.id
  position    = 1
  ${pick(
    `name             = "api"
     description      = "first"
     action           = "REDIRECT_TO_POOL"
     redirect_pool_id = openstack_lb_pool_v2.api.id`,
    `action             = "REDIRECT_PREFIX"
     redirect_prefix    = "https://api.example.test"
     redirect_http_code = 308
     admin_state_up     = false`,
  )}
}
resource "openstack_lb_l7rule_v2" "api" {
  l7policy_id  = openstack_lb_l7policy_v2.api.id
  type         = "${pick("HEADER", "PATH")}"
  compare_type = "${pick("EQUAL_TO", "STARTS_WITH")}"
  value        = "${pick("yes", "/api")}"
  ${pick('key = "X-Api"\ninvert = true', "admin_state_up = false")}
}
${pick(LOOKUPS)}`;

const LOOKUPS = `
data "openstack_lb_loadbalancer_v2" "app" {
  name       = openstack_lb_loadbalancer_v2.app.name
  depends_on = [openstack_lb_l7rule_v2.api, openstack_lb_pool_v2.web]
}
data "openstack_lb_listener_v2" "tls" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.app.id
  name            = var.name
  protocol_port   = 443
  depends_on      = [openstack_lb_l7rule_v2.api, openstack_lb_pool_v2.web]
}
data "openstack_lb_pool_v2" "web" {
  pool_id    = openstack_lb_member_v2.web.pool_id
  depends_on = [openstack_lb_monitor_v2.web]
}
`;

const first = (one: string) => one;
const second = (_: string, other = "") => other;
const byPort = (members) => members.toSorted((a, b) => a.protocol_port - b.protocol_port);

export const loadBalancing: Case = {
  name: "load balancers",
  async setUp({ api, admin, name, undo }) {
    const qos = await admin.post("network/qos/policies", { policy: { name, project_id: api.projectId } });
    undo(() => admin.remove(`network/qos/policies/${qos.id}`));
    return { qos: qos.id, ...(await storeCertificates(api, undo)) };
  },
  steps: [
    {
      name: "creates a whole stack in one parallel apply",
      hcl: stack(first),
      async check({ api, cloud, state, vars }) {
        const { id, vip_port_id } = state("lb_loadbalancer_v2.app");
        expect(await cloud("lb_loadbalancer_v2.app")).toMatchObject({
          name: vars.name,
          description: "first",
          vip_address: "10.40.0.10",
          vip_qos_policy_id: vars.qos,
          provisioning_status: "ACTIVE",
          tags: expect.arrayContaining(["a", "b"]),
        });
        expect(await api.get(`network/ports/${vip_port_id}`)).toMatchObject({
          security_groups: [state("networking_secgroup_v2.vip[0]").id],
        });
        expect(await cloud("lb_listener_v2.tls")).toMatchObject({
          description: "first",
          default_pool_id: state("lb_pool_v2.web").id,
          default_tls_container_ref: vars.certificate,
          sni_container_refs: [vars.other_certificate],
          client_authentication: "MANDATORY",
          client_ca_tls_container_ref: vars.ca,
          client_crl_container_ref: vars.crl,
          connection_limit: 100,
          timeout_client_data: 1000,
          timeout_member_connect: 2000,
          timeout_member_data: 3000,
          timeout_tcp_inspect: 4000,
          tls_ciphers: "ECDHE-RSA-AES256-GCM-SHA384",
          tls_versions: ["TLSv1.2"],
          hsts_max_age: 3600,
          hsts_include_subdomains: true,
          hsts_preload: true,
          allowed_cidrs: ["10.0.0.0/8", "192.0.2.0/24"],
          insert_headers: { "X-Forwarded-For": "true" },
          tags: ["a"],
        });
        expect(await cloud("lb_pool_v2.web")).toMatchObject({
          lb_algorithm: "ROUND_ROBIN",
          session_persistence: { type: "APP_COOKIE", cookie_name: "session" },
          tls_enabled: true,
          tls_container_ref: vars.certificate,
          ca_tls_container_ref: vars.ca,
          crl_container_ref: vars.crl,
          tls_versions: ["TLSv1.3"],
          alpn_protocols: ["h2"],
        });
        const member = {
          address: "10.40.0.21",
          weight: 5,
          backup: true,
          monitor_address: "10.40.0.99",
          monitor_port: 8080,
        };
        expect(await cloud("lb_member_v2.web")).toMatchObject({ ...member, name: "web", tags: ["a"] });
        expect(await cloud("lb_monitor_v2.web")).toMatchObject({
          delay: 10,
          timeout: 5,
          max_retries: 2,
          max_retries_down: 4,
          url_path: "/health",
          http_method: "HEAD",
          expected_codes: "200-204",
          http_version: 1.1,
          domain_name: "www.example.test",
        });
        expect(byPort(await cloud("lb_members_v2.api"))).toMatchObject([
          { name: "stays", weight: 7, backup: true, monitor_address: "10.40.0.98", monitor_port: 81 },
          { address: "10.40.0.21", weight: 1, subnet_id: state("networking_subnet_v2.app").id },
        ]);
        expect(await cloud("lb_l7policy_v2.api")).toMatchObject({ redirect_pool_id: state("lb_pool_v2.api").id });
        expect(await cloud("lb_l7rule_v2.api")).toMatchObject({ type: "HEADER", key: "X-Api", invert: true });
        expect(state("lb_l7rule_v2.api").listener_id).toBe(state("lb_listener_v2.tls").id);

        expect(state("data.lb_loadbalancer_v2.app")).toMatchObject({ id, vip_port_id, pools: { length: 2 } });
        expect(state("data.lb_listener_v2.tls")).toMatchObject({
          id: state("lb_listener_v2.tls").id,
          hsts_max_age: 3600,
        });
        expect(state("data.lb_pool_v2.web")).toMatchObject({
          healthmonitor_id: state("lb_monitor_v2.web").id,
          members: [member],
        });
      },
    },
    {
      name: "changes or clears every argument that can be, in place",
      hcl: stack(second),
      plans: {
        "lb_loadbalancer_v2.app": "updated",
        "lb_listener_v2.tls": "updated",
        "lb_pool_v2.web": "updated",
        "lb_pool_v2.api": "updated",
        "lb_member_v2.web": "updated",
        "lb_members_v2.api": "updated",
        "lb_monitor_v2.web": "updated",
        "lb_l7policy_v2.api": "updated",
        "lb_l7rule_v2.api": "updated",
      },
      async check({ api, cloud, state, was, vars }) {
        const off = { admin_state_up: false };
        const loadBalancer = await cloud("lb_loadbalancer_v2.app");
        expect(loadBalancer).toMatchObject({ description: "", vip_qos_policy_id: null });
        expect(loadBalancer.tags.toSorted()).toEqual(["b", "c"]);
        expect(await api.get(`network/ports/${loadBalancer.vip_port_id}`)).toMatchObject({
          security_groups: [state("networking_secgroup_v2.vip[1]").id],
        });
        const listener = await cloud("lb_listener_v2.tls");
        expect(listener).toMatchObject({
          ...off,
          default_tls_container_ref: vars.other_certificate,
          sni_container_refs: [],
          client_authentication: "NONE",
          client_ca_tls_container_ref: null,
          client_crl_container_ref: null,
          connection_limit: -1,
          timeout_tcp_inspect: 0,
          alpn_protocols: ["http/1.1"],
          hsts_max_age: null,
          hsts_preload: false,
          allowed_cidrs: null,
          tags: [],
        });
        expect(listener.insert_headers).toEqual({});
        expect(await cloud("lb_pool_v2.web")).toMatchObject({
          ...off,
          lb_algorithm: "LEAST_CONNECTIONS",
          session_persistence: null,
          tls_enabled: false,
          tls_container_ref: null,
          ca_tls_container_ref: null,
          crl_container_ref: null,
        });
        expect(await cloud("lb_pool_v2.api")).toMatchObject({
          session_persistence: { type: "SOURCE_IP" },
          tls_versions: ["TLSv1.2", "TLSv1.3"],
        });
        const plain = { ...off, name: "", backup: false, monitor_address: null, monitor_port: null };
        expect(await cloud("lb_member_v2.web")).toMatchObject({ ...plain, weight: 0 });
        expect(byPort(await cloud("lb_members_v2.api"))).toMatchObject([
          { ...plain, weight: 1, id: byPort(was("lb_members_v2.api").member)[0].id },
          { protocol_port: 8001 },
        ]);
        expect(await cloud("lb_monitor_v2.web")).toMatchObject({
          ...off,
          delay: 20,
          http_version: null,
          domain_name: null,
        });
        expect(await cloud("lb_l7policy_v2.api")).toMatchObject({
          ...off,
          action: "REDIRECT_PREFIX",
          redirect_prefix: "https://api.example.test",
          redirect_http_code: 308,
          redirect_pool_id: null,
        });
        expect(await cloud("lb_l7rule_v2.api")).toMatchObject({ ...off, type: "PATH", key: null, invert: false });
      },
    },
    {
      name: "survives the replacement of a member's server",
      behind: ({ api, state }) => api.remove(`compute/servers/${state("compute_instance_v2.web").id}`),
      hcl: stack(second, "10.40.0.22"),
      plans: { "compute_instance_v2.web": "created", "lb_member_v2.web": "replaced", "lb_members_v2.api": "updated" },
      async check({ cloud, state }) {
        expect(await cloud("lb_pool_v2.web")).toMatchObject({
          members: [{ id: state("lb_member_v2.web").id }],
          healthmonitor_id: state("lb_monitor_v2.web").id,
        });
        expect((await cloud("lb_member_v2.web")).address).toBe("10.40.0.22");
        expect(byPort(await cloud("lb_members_v2.api"))).toMatchObject([
          { address: "10.40.0.50" },
          { address: "10.40.0.22" },
        ]);
      },
    },
  ],
};
