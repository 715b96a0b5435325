import { list, string } from "../../sdk/index.ts";
import type { Service } from "./client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "./declare.ts";
import { digestOf } from "./search.ts";

interface Zone {
  readonly zoneName: string;
  readonly zoneState?: { readonly available?: boolean };
}

/** Nova and Cinder list their zones alike. */
function availabilityZones(type: string, service: Service, description: string): OpenStackDataSource {
  const zones = { service, noun: "availability zone", path: ["os-availability-zone"], plural: "availabilityZoneInfo" };
  return openstackDataSource({
    type,
    description,
    schema: {
      id: string("A digest of `names`.").computed(),
      state: string("Which zones to list.").default("available").oneOf("available", "unavailable"),
      names: list(string(), "The zones' names, sorted.").computed(),
    },
    async read(cloud, { config }) {
      const all = await cloud.list<Zone>(zones);
      const wanted = all.filter((zone) => Boolean(zone.zoneState?.available) === (config.state === "available"));
      const names = wanted.map((zone) => zone.zoneName).sort();
      return { id: digestOf(names), names };
    },
  });
}

export const computeZones: OpenStackDataSource = availabilityZones(
  "openstack_compute_availability_zones_v2",
  "compute",
  "The availability zones for servers.",
);

export const volumeZones: OpenStackDataSource = availabilityZones(
  "openstack_blockstorage_availability_zones_v3",
  "block-storage",
  "The availability zones for volumes.",
);
