// What a configuration uses and does not manage, as data sources.
import { isUuid } from "../checks.ts";
import type { Kind, Query } from "../client/index.ts";
import { EVERY_FLAVOR, flavors } from "../compute/api.ts";
import { isRefusal } from "../errors.ts";
import { exactName, images } from "../images/api.ts";
import { flavors as loadBalancerFlavors } from "../loadbalancer/api.ts";
import { addressScopes, networks, routers, securityGroups, subnetPools, subnets } from "../networking/api.ts";
import { policies as qosPolicies } from "../qos/api.ts";
import type { Target } from "./listing.ts";
import type { Survey } from "./survey.ts";

interface Named {
  readonly id: string;
  readonly name?: string | null;
}

interface Source {
  readonly type: string;
  readonly kind: Kind<Named>;
  /** The argument that finds it where its name does not. */
  readonly byId?: string;
  /** The list in which the data source looks for a name. */
  query?(name: string): Query;
}

const SOURCES: Partial<Record<Target, Source>> = {
  network: { type: "openstack_networking_network_v2", kind: networks, byId: "network_id" },
  subnet: { type: "openstack_networking_subnet_v2", kind: subnets, byId: "subnet_id" },
  router: { type: "openstack_networking_router_v2", kind: routers, byId: "router_id" },
  "security group": { type: "openstack_networking_secgroup_v2", kind: securityGroups, byId: "secgroup_id" },
  "subnet pool": { type: "openstack_networking_subnetpool_v2", kind: subnetPools },
  "address scope": { type: "openstack_networking_addressscope_v2", kind: addressScopes },
  "QoS policy": { type: "openstack_networking_qos_policy_v2", kind: qosPolicies },
  "load balancer flavor": { type: "openstack_lb_flavor_v2", kind: loadBalancerFlavors, byId: "flavor_id" },
  flavor: { type: "openstack_compute_flavor_v2", kind: flavors, query: () => EVERY_FLAVOR },
  image: {
    type: "openstack_images_image_v2",
    kind: images,
    query: (name) => ({ name: exactName(name), status: "active" }),
  },
};

/** A data source that finds exactly one object. */
export interface Outsider extends Named {
  readonly type: string;
  readonly arguments: Readonly<Record<string, string>>;
  /** The attribute that holds the text that was looked up. */
  readonly attribute: "id" | "name";
}

async function newCache(): Promise<Map<string, Promise<Outsider | undefined>>> {
  return new Map();
}

/** Finds an object by its id or its name. Resolves to `undefined` if no data source would find it and no other. */
export async function lookUp(survey: Survey, target: Target, text: string): Promise<Outsider | undefined> {
  const source = SOURCES[target];
  if (!source) return undefined;
  const cache = await survey.once(newCache);
  const key = `${target} ${text}`;
  const outsider =
    cache.get(key) ??
    search(survey, source, text).catch((error: unknown) => {
      if (!isRefusal(error, 403)) throw error;
      return undefined;
    });
  cache.set(key, outsider);
  return outsider;
}

async function search({ cloud }: Survey, source: Source, text: string): Promise<Outsider | undefined> {
  const { type, kind, byId, query = (name) => ({ name }) } = source;
  const byText = isUuid(text) ? await cloud.find(kind, text) : undefined;
  const name = byText ? byText.name : text;
  // An engine would search for the composed form of a name.
  const isSearchable = name && name === name.normalize();
  const namesakes = isSearchable
    ? (await cloud.list(kind, { query: query(name) })).filter((it) => it.name === name)
    : [];
  const [named] = namesakes.length === 1 ? namesakes : [];
  const attribute = byText ? "id" : "name";
  if (name && named && named.id === (byText ?? named).id)
    return { type, id: named.id, name, arguments: { name }, attribute };
  return byText && byId ? { type, id: text, name, arguments: { [byId]: text }, attribute } : undefined;
}
