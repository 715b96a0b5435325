import { ArgumentError, type Creation } from "../../../../sdk/index.ts";
import { isInCidr } from "../../addresses.ts";
import type { Cloud } from "../../client/index.ts";
import { subnets } from "../../networking/api.ts";
import { checkForGuest, userBody } from "../accounts.ts";
import { instances } from "../api.ts";
import { onceReady } from "../status.ts";
import { databaseBody } from "./contents.ts";
import { checkGroup } from "./group.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

export async function create(cloud: Cloud, { values, config, save }: Creation<InstanceSchema>): Promise<void> {
  const flavorRef = values.flavor_id || cloud.env.OS_FLAVOR_ID;
  if (!flavorRef) throw new ArgumentError("flavor_id", "Set flavor_id, or the variable OS_FLAVOR_ID.");
  const [datastore] = values.datastore;
  for (const user of config.user) checkForGuest(datastore?.type, user);
  await checkGroup(cloud, values);

  const { id } = await cloud.create(instances, {
    name: values.name,
    flavorRef,
    volume: { size: values.size, type: values.volume_type || undefined },
    datastore,
    configuration: values.configuration_id || undefined,
    nics: await Promise.all(values.network.map((block) => nicOf(cloud, block))),
    databases: values.database.map(databaseBody),
    users: config.user.map(userBody),
  });
  save({ id });
  await onceReady(cloud, id);
}

async function nicOf(
  cloud: Cloud,
  { uuid, port, fixed_ip_v4, fixed_ip_v6 }: InstanceValues["network"][number],
): Promise<object> {
  return {
    "net-id": uuid || undefined,
    "port-id": port || undefined,
    "v6-fixed-ip": fixed_ip_v6 || undefined,
    ...(fixed_ip_v4 && { ip_address: fixed_ip_v4, subnet_id: await subnetWith(cloud, uuid, fixed_ip_v4) }),
  };
}

/** Trove takes an address only along with its subnet. */
async function subnetWith(cloud: Cloud, network_id: string | null, address: string): Promise<string> {
  const candidates = network_id ? await cloud.list(subnets, { query: { network_id } }) : [];
  const subnet = candidates.find(({ cidr }) => cidr && isInCidr(address, cidr));
  if (subnet) return subnet.id;
  throw new ArgumentError("network", `fixed_ip_v4 needs the uuid of a network that has a subnet with ${address}.`);
}
