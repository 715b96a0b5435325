import { createPrivateKey, X509Certificate } from "node:crypto";
import { expect } from "vitest";
import { parse } from "yaml";
import type { Case } from "../support/case.ts";

const [CLUSTER, GROUP, TEMPLATE] = ["cluster_v1.main", "nodegroup_v1.extra", "clustertemplate_v1.spare"].map(
  (address) => `containerinfra_${address}`,
);

/** Magnum needs only the image's record, whose `os_distro` selects the driver. */
export async function nodeImage(api, name: string, os_distro = "ubuntu") {
  return (await api.post("image/images", { name, os_distro, container_format: "bare", disk_format: "raw" })).id;
}

const hcl = (isEdited: boolean) => `
resource "openstack_networking_network_v2" "nodes" {
  name = var.name
}

resource "openstack_networking_subnet_v2" "nodes" {
  network_id = openstack_networking_network_v2.nodes.id
  cidr       = "10.0.0.0/24"
}

resource "openstack_compute_keypair_v2" "nodes" {
  name       = var.name
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
}

resource "openstack_containerinfra_clustertemplate_v1" "old" {
  name   = "\${var.name}-old${isEdited ? "er" : ""}"
  coe    = "kubernetes"
  image  = var.image
  public = ${isEdited}
  hidden = ${isEdited}
  labels = { kube_tag = "v1.31.0", monitoring = "off" }
}

resource "openstack_containerinfra_clustertemplate_v1" "spare" {
  name                = "\${var.name}-spare"
  coe                 = "kubernetes"
  image               = var.image
  cluster_distro      = "ubuntu"
  server_type         = "vm"
  external_network_id = "public"
  network_driver      = "${isEdited ? "flannel" : "calico"}"
  flavor              = "${isEdited ? "m1.small" : "m1.tiny"}"
  labels              = { kube_tag = "${isEdited ? "v1.33.0" : "v1.32.0"}", monitoring = "off" }
  ${
    isEdited
      ? ""
      : `master_flavor = "m1.tiny"
  keypair_id            = openstack_compute_keypair_v2.nodes.name
  fixed_network         = openstack_networking_network_v2.nodes.id
  fixed_subnet          = openstack_networking_subnet_v2.nodes.id
  dns_nameserver        = "192.0.2.53"
  apiserver_port        = 8443
  floating_ip_enabled   = true
  master_lb_enabled     = true
  tls_disabled          = true
  registry_enabled      = true
  http_proxy            = "http://proxy.test:3128"
  https_proxy           = "http://proxy.test:3129"
  no_proxy              = "localhost"
  insecure_registry     = "registry.test"
  volume_driver         = "cinder"
  docker_storage_driver = "overlay2"
  docker_volume_size    = 5`
  }
}

resource "openstack_containerinfra_cluster_v1" "main" {
  name                = var.name
  cluster_template_id = openstack_containerinfra_clustertemplate_v1.${isEdited ? "spare" : "old"}.id
  node_count          = ${isEdited ? 0 : 2}
  master_count        = ${isEdited ? 3 : 1}
  flavor              = "m1.tiny"
  master_flavor       = "m1.small"
  keypair             = openstack_compute_keypair_v2.nodes.name
  fixed_network       = openstack_networking_network_v2.nodes.id
  fixed_subnet        = openstack_networking_subnet_v2.nodes.id
  docker_volume_size  = 4
  floating_ip_enabled = true
  master_lb_enabled   = true
  discovery_url       = "https://discovery.test/1"
  create_timeout      = 30
  labels              = { monitoring = "on" }
  merge_labels        = true
}

resource "openstack_containerinfra_nodegroup_v1" "extra" {
  cluster_id         = openstack_containerinfra_cluster_v1.main.id
  name               = "extra"
  role               = "batch"
  flavor_id          = "m1.medium"
  image_id           = var.name
  docker_volume_size = 6
  node_count         = ${isEdited ? 4 : 1}
  min_node_count     = ${isEdited ? 3 : 1}
  max_node_count     = ${isEdited ? 5 : 2}
  labels             = { zone = "b" }
  merge_labels       = false
}
`;

const lookUps = `
data "openstack_containerinfra_clustertemplate_v1" "found" {
  name = openstack_containerinfra_clustertemplate_v1.spare.name

  depends_on = [openstack_containerinfra_clustertemplate_v1.spare]
}

data "openstack_containerinfra_cluster_v1" "found" {
  name = var.name

  depends_on = [openstack_containerinfra_nodegroup_v1.extra]
}

data "openstack_containerinfra_nodegroup_v1" "found" {
  cluster_id = openstack_containerinfra_nodegroup_v1.extra.cluster_id
  name       = "extra"
}
`;

function expectAccess({ api_address, name, kubeconfig }) {
  const { host, cluster_ca_certificate, client_certificate, client_key, raw_config } = kubeconfig;
  const certificate = new X509Certificate(client_certificate);
  expect(certificate.subject).toBe("O=system:masters\nCN=admin");
  expect(certificate.checkPrivateKey(createPrivateKey(client_key))).toBe(true);
  expect(certificate.verify(new X509Certificate(cluster_ca_certificate).publicKey)).toBe(true);
  expect(host).toBe(api_address);
  expect(parse(raw_config)).toMatchObject({
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: `${name}-admin` } }],
    clusters: [{ name, cluster: { server: host, "certificate-authority-data": btoa(cluster_ca_certificate) } }],
    users: [{ user: { "client-certificate-data": btoa(client_certificate), "client-key-data": btoa(client_key) } }],
  });
}

export const containerInfra: Case = {
  name: "Magnum",
  asAdmin: true,
  labParts: ["magnum"],
  async setUp({ api, name, undo }) {
    const image = await nodeImage(api, name);
    undo(() => api.remove(`image/images/${image}`));
    return { image };
  },
  recordsOnImport: [CLUSTER],
  steps: [
    {
      name: "builds a cluster and a node group from a template, and finds them",
      hcl: hcl(false) + lookUps,
      async check({ cloud, state, vars }) {
        const place = {
          fixed_network: state("networking_network_v2.nodes").id,
          fixed_subnet: state("networking_subnet_v2.nodes").id,
        };
        expect(await cloud("containerinfra_clustertemplate_v1.old")).toMatchObject({ floating_ip_enabled: false });
        expect(await cloud(TEMPLATE)).toMatchObject({
          ...place,
          image_id: vars.image,
          flavor_id: "m1.tiny",
          master_flavor_id: "m1.tiny",
          keypair_id: vars.name,
          external_network_id: "public",
          network_driver: "calico",
          dns_nameserver: "192.0.2.53",
          apiserver_port: 8443,
          floating_ip_enabled: true,
          master_lb_enabled: true,
          tls_disabled: true,
          registry_enabled: true,
          http_proxy: "http://proxy.test:3128",
          https_proxy: "http://proxy.test:3129",
          no_proxy: "localhost",
          insecure_registry: "registry.test",
          volume_driver: "cinder",
          docker_storage_driver: "overlay2",
          docker_volume_size: 5,
        });
        expect(await cloud(CLUSTER)).toMatchObject({
          ...place,
          node_count: 3,
          master_count: 1,
          flavor_id: "m1.tiny",
          master_flavor_id: "m1.small",
          keypair: vars.name,
          docker_volume_size: 4,
          floating_ip_enabled: true,
          master_lb_enabled: true,
          discovery_url: "https://discovery.test/1",
          create_timeout: 30,
          labels: { kube_tag: "v1.31.0", monitoring: "on" },
        });
        const group = await cloud(GROUP);
        expect(group).toMatchObject({
          status: "CREATE_COMPLETE",
          role: "batch",
          flavor_id: "m1.medium",
          image_id: vars.name,
          docker_volume_size: 6,
          min_node_count: 1,
          max_node_count: 2,
        });
        expect(group.labels).toEqual({ zone: "b" });
        expectAccess(state(CLUSTER));

        expect(state("data.containerinfra_clustertemplate_v1.found")).toMatchObject({
          id: state(TEMPLATE).id,
          flavor: "m1.tiny",
        });
        expect(state("data.containerinfra_cluster_v1.found")).toMatchObject({ id: state(CLUSTER).id, node_count: 3 });
        expectAccess(state("data.containerinfra_cluster_v1.found"));
        expect(state("data.containerinfra_nodegroup_v1.found")).toMatchObject({ id: group.uuid, flavor: "m1.medium" });
      },
    },
    {
      name: "edits the templates, and upgrades and resizes in place",
      hcl: hcl(true),
      plans: {
        "containerinfra_clustertemplate_v1.old": "updated",
        [TEMPLATE]: "updated",
        [CLUSTER]: "updated",
        [GROUP]: "updated",
      },
      async check({ cloud, state, was, vars }) {
        expect(await cloud("containerinfra_clustertemplate_v1.old")).toMatchObject({
          name: `${vars.name}-older`,
          public: true,
          hidden: true,
        });
        expect(await cloud(TEMPLATE)).toMatchObject({
          flavor_id: "m1.small",
          master_flavor_id: null,
          apiserver_port: null,
          tls_disabled: false,
          labels: { kube_tag: "v1.33.0" },
        });
        expect(await cloud(CLUSTER)).toMatchObject({
          cluster_template_id: state(TEMPLATE).id,
          master_count: 3,
          node_count: 4,
        });
        expect(await cloud(GROUP)).toMatchObject({ node_count: 4, min_node_count: 3, max_node_count: 5 });
        expect(state(CLUSTER)).toMatchObject({ coe_version: "v1.33.0", kubeconfig: was(CLUSTER).kubeconfig });
      },
    },
  ],
};
