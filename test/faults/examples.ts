import { cpSync } from "node:fs";
import { nutanix } from "../../src/providers/nutanix/provider.ts";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { oxide } from "../../src/providers/oxide/provider.ts";
import { VMS } from "../support/nutanix-placement.ts";
import { connect as connectNutanix } from "../support/nutanix-simulator.ts";
import { ANTI_POLICIES, CATEGORIES, HOST_POLICIES, labelsOn } from "../support/objects/nutanix-affinity.ts";
import { connect as connectOxide } from "../support/oxide-simulator.ts";
import { login, onLab } from "../support/target.ts";
import type { Listed } from "./compare.ts";

/** Each cloud's example: the collection of each type's objects, and all that the cloud has where the example works. */
export const EXAMPLES = [
  {
    cloud: "openstack",
    folder: "openstack",
    provider: openstack,
    resources: 22,
    collections: {
      openstack_networking_network_v2: "networks",
      openstack_networking_subnet_v2: "subnets",
      openstack_networking_router_v2: "routers",
      openstack_networking_router_interface_v2: "ports",
      openstack_networking_port_v2: "ports",
      openstack_networking_secgroup_v2: "security-groups",
      openstack_networking_secgroup_rule_v2: "security-group-rules",
      openstack_networking_floatingip_v2: "floatingips",
      openstack_compute_keypair_v2: "keypairs",
      openstack_compute_instance_v2: "servers",
      openstack_compute_volume_attach_v2: "attachments",
      openstack_blockstorage_volume_v3: "volumes",
    },
    list: listOpenStack,
  },
  {
    cloud: "oxide",
    folder: "oxide",
    provider: oxide,
    resources: 40,
    collections: { oxide_disk: "disks", oxide_instance: "instances" },
    list: listOxide,
  },
  {
    cloud: "nutanix",
    folder: "nutanix/big-data",
    provider: nutanix,
    resources: 4,
    collections: { nutanix_virtual_machine_v2: "vms" },
    list: listNutanix,
  },
];

export function copyExample({ folder }, destination: string) {
  cpSync(new URL(`../../examples/${folder}`, import.meta.url), destination, {
    recursive: true,
    filter: (path) => path.endsWith(folder) || path.endsWith(".tf"),
  });
}

/** `describe` gives what is not simply the object's `id` and `name`. */
function listed(collection: string, objects, describe = (_object) => ({})): Listed[] {
  return objects.map((object) => {
    const { id = object.id ?? object.extId, label = object.name ?? "", partOf } = describe(object);
    return { key: `${collection}/${id}`, label, partOf, object };
  });
}

async function listOpenStack(env) {
  const api = await login(env);
  // On the lab, other projects' shared networks come and go.
  const filter = onLab ? `?project_id=${api.projectId}` : "";
  const neutron = async (collection: string, describe?) =>
    listed(collection, await api.get(`network/${collection}${filter}`), describe);
  const volumes = await api.get("volume/volumes/detail");
  return [
    // This comes first, because it makes the project's default group.
    await neutron("security-groups"),
    await neutron("security-group-rules", (rule) => ({
      label: ["security_group_id", "direction", "ethertype", "port_range_min"].map((field) => rule[field]).join(" "),
      partOf: rule.direction === "egress" ? `security-groups/${rule.security_group_id}` : undefined,
    })),
    await neutron("networks"),
    await neutron("subnets"),
    await neutron("routers"),
    await neutron("floatingips"),
    await neutron("ports", ({ name, device_owner, device_id, network_id }) => ({
      label: name || device_owner,
      partOf: {
        "network:dhcp": `networks/${network_id}`,
        "network:distributed": `networks/${network_id}`,
        "network:router_gateway": `routers/${device_id}`,
        "network:floatingip": `floatingips/${device_id}`,
      }[device_owner],
    })),
    listed("keypairs", await api.get("compute/os-keypairs"), ({ keypair }) => ({
      id: keypair.name,
      label: keypair.name,
    })),
    listed("servers", await api.get("compute/servers/detail")),
    listed("volumes", volumes),
    listed(
      "attachments",
      volumes.flatMap(({ attachments }) => attachments),
      ({ server_id, volume_id }) => ({ id: `${server_id}/${volume_id}`, label: volume_id }),
    ),
  ].flat();
}

async function listOxide(env) {
  const api = await connectOxide(env);
  const all = [];
  for (const collection of ["instances", "disks", "snapshots", "images", "floating-ips", "vpcs"]) {
    all.push(...listed(collection, await api.get(`${collection}?project=demo`)));
  }
  for (const { key, object } of all.filter(({ key }) => key.startsWith("instances/"))) {
    const describe = ({ name }) => ({ label: `${object.name} ${name}`, partOf: key });
    all.push(...listed("interfaces", await api.get(`network-interfaces?instance=${object.id}`), describe));
  }
  return all;
}

async function listNutanix(env) {
  const api = connectNutanix(env);
  const pinPart = (name: string) => ({ label: name, partOf: name.replace(/^freehold-pin-/, "vms/") });
  const vms = await api.get(VMS);
  const keys = await api.call("POST", "v3/categories/list", { kind: "category", length: 500 });
  const labels = [];
  for (const { extId } of await api.get("clustermgmt/config/hosts")) {
    labels.push(...Object.keys(await labelsOn(api, extId)).map((name) => ({ id: `${extId}/${name}`, name })));
  }
  // Each VM of the example has one disk and one NIC.
  const devices = (field: string) =>
    vms.flatMap((vm) => listed(field, vm[field] ?? [], () => ({ label: vm.name, partOf: `vms/${vm.extId}` })));
  return [
    listed("vms", vms),
    devices("disks"),
    devices("nics"),
    listed("category-keys", keys.entities, ({ name }) => ({ id: name, ...pinPart(name) })),
    listed("categories", await api.get(CATEGORIES), ({ key }) => pinPart(key)),
    listed("host-policies", await api.get(HOST_POLICIES), ({ name }) => pinPart(name)),
    listed("anti-affinity-policies", await api.get(ANTI_POLICIES)),
    listed("host-labels", labels, ({ name }) => pinPart(name)),
  ].flat();
}
