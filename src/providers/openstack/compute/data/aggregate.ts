import { fromWire, map, set, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { without } from "../../managed.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { metadataOf } from "../aggregate.ts";
import { aggregates } from "../api.ts";

const schema = {
  id,
  name: string("The name.").required(),
  hosts: filter(set(string(), "Hosts that it must have. It reads as all of them.")),
  metadata: filter(map(string(), "Keys and values that it must have. It reads as all of them.")),
  zone: string("The availability zone of its hosts.").computed().wire("availability_zone"),
};

export const aggregateData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_aggregate_v2",
  description: "Finds one host aggregate, for an administrator.",
  schema,
  async read(cloud, { config }) {
    const found = (await cloud.list(aggregates))
      .filter(({ name, hosts }) => name === config.name && without(config.hosts, hosts).length === 0)
      .filter(({ metadata }) => hasValues(metadata ?? {}, config.metadata ?? {}))
      .map((aggregate) => ({ ...aggregate, id: String(aggregate.id), metadata: metadataOf(aggregate) }));
    return fromWire(schema, onlyMatch(found, aggregates.noun, criteriaOf(config)));
  },
});
