import { administration } from "./objects/administration.ts";
import { bgp } from "./objects/bgp.ts";
import { containerInfra } from "./objects/container-infra.ts";
import { core } from "./objects/core.ts";
import { database } from "./objects/database.ts";
import { dns } from "./objects/dns.ts";
import { firewall } from "./objects/firewall.ts";
import { identity } from "./objects/identity.ts";
import { keyManager } from "./objects/key-manager.ts";
import { legacy } from "./objects/legacy.ts";
import { loadBalancer } from "./objects/load-balancer.ts";
import { networkParts, networkPolicies } from "./objects/networking.ts";
import { nutanixAffinity } from "./objects/nutanix-affinity.ts";
import { nutanixNetworking } from "./objects/nutanix-networking.ts";
import { nutanixStorage } from "./objects/nutanix-storage.ts";
import { nutanixVm } from "./objects/nutanix-vm.ts";
import { nutanixV3Vm } from "./objects/nutanix-vm-v3.ts";
import { objectStorage } from "./objects/object-storage.ts";
import { orchestration } from "./objects/orchestration.ts";
import { oxideCompute } from "./objects/oxide-compute.ts";
import { oxideSystem } from "./objects/oxide-system.ts";
import { revived } from "./objects/revived.ts";
import { share } from "./objects/share.ts";
import { taas } from "./objects/taas.ts";
import { vpn } from "./objects/vpn.ts";

/**
 * Where each resource type's object is in the cloud's API, and how to delete it behind the engine's back.
 * Types stand in the order in which they can be deleted.
 */
const OBJECTS = {
  ...loadBalancer,
  ...firewall,
  ...legacy,
  ...objectStorage,
  ...revived,
  ...vpn,
  ...bgp,
  ...taas,
  ...dns,
  ...keyManager,
  ...share,
  ...orchestration,
  ...containerInfra,
  ...database,
  ...networkParts,
  ...core,
  ...networkPolicies,
  ...administration,
  ...identity,
  ...oxideCompute,
  ...oxideSystem,
  ...nutanixVm,
  ...nutanixV3Vm,
  ...nutanixStorage,
  ...nutanixNetworking,
  ...nutanixAffinity,
};

function typeOf(address: string) {
  return address.split(".")[0];
}

export function pathOf(address: string, attributes) {
  return OBJECTS[typeOf(address)].path(attributes);
}

export function importIdOf(address: string, attributes) {
  return OBJECTS[typeOf(address)].importId?.(attributes) ?? attributes.id;
}

/** The resources of a state, without its data sources. */
export function managed(state) {
  return Object.entries(state).filter(([address]) => !address.startsWith("data."));
}

/** A type's `exists` stands in where a GET of its path cannot tell, as for an entry in its parent's list. */
export function probeOf(address: string, attributes) {
  const { exists } = OBJECTS[typeOf(address)];
  return (api) => (exists ? exists(api, attributes) : api.exists(pathOf(address, attributes)));
}

export async function deleteElsewhere(api, state) {
  for (const [type, { remove }] of Object.entries(OBJECTS)) {
    for (const [address, attributes] of managed(state).filter(([address]) => typeOf(address) === type)) {
      await (remove ? remove(api, attributes) : api.remove(pathOf(address, attributes)));
    }
  }
}
