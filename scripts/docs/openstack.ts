import type { Manual } from "./catalog.ts";

/** By the word that follows `openstack_` in a type's name. */
const SERVICES: Readonly<Record<string, string>> = {
  bgpvpn: "BGP VPN (Neutron)",
  blockstorage: "Block storage (Cinder)",
  compute: "Compute (Nova)",
  containerinfra: "Container infrastructure (Magnum)",
  db: "Databases (Trove)",
  dns: "DNS (Designate)",
  fw: "Firewalls (Neutron)",
  identity: "Identity (Keystone)",
  images: "Images (Glance)",
  keymanager: "Key manager (Barbican)",
  lb: "Load balancers (Octavia)",
  loadbalancer: "Load balancers (Octavia)",
  networking: "Networking (Neutron)",
  objectstorage: "Object storage (Swift)",
  orchestration: "Orchestration (Heat)",
  sharedfilesystem: "Shared file systems (Manila)",
  taas: "Tap as a service (Neutron)",
  vpnaas: "VPN (Neutron)",
  workflow: "Workflows (Mistral)",
};

export const openstackManual: Manual = {
  title: "OpenStack",
  evidence: "real service",
  notes: [
    "[Logging in](../../authentication.md) covers `clouds.yaml`, endpoints, TLS and proxies.",
    "Changing a resource's `region` replaces it. An import looks in the provider's region.",
  ],
  subcategory: (type) =>
    /^openstack_(lb|fw)_\w+_v1$/.test(type) ? "Retired Neutron APIs" : (SERVICES[type.split("_")[1] ?? ""] ?? "Other"),
  // A name without a version stands for the newest type that has one.
  aliasOf: (type, types) =>
    types
      .filter((other) => other !== type && other.replace(/_v\d$/, "") === type)
      .sort()
      .at(-1),
};
