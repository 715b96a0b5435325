import { fromWire, list, set, string } from "../../../../sdk/index.ts";
import { address } from "../../addresses.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { type LoadBalancer, loadBalancers } from "../api.ts";
import { common, findOne, references, text } from "./search.ts";

const tagFilter = (description: string) => list(string(), description).optional().local();

const schema = {
  ...common,
  loadbalancer_id: filter(string("The id.")).wire("id"),
  description: filter(string("The description.")),
  vip_address: filter(address("Its address.")),
  tags_any: tagFilter("Tags of which it must have at least one."),
  tags_not: tagFilter("Tags that it must not have all of."),
  tags_not_any: tagFilter("Tags of which it must have none."),
  vip_port_id: text("The port that holds its address."),
  vip_subnet_id: text("The subnet of its address."),
  vip_network_id: text("The network of its address."),
  vip_qos_policy_id: text("The QoS policy of its port."),
  additional_vips: set(string(), "Its other addresses.").computed().local(),
  loadbalancer_provider: text("The Octavia driver.").wire("provider"),
  flavor_id: text("The Octavia flavor."),
  availability_zone: text("The Octavia availability zone."),
  listeners: references("Its listeners."),
  pools: references("Its pools."),
};

export const loadBalancerData: OpenStackDataSource = openstackDataSource({
  type: "openstack_lb_loadbalancer_v2",
  description: "Finds one load balancer.",
  schema,
  async read(cloud, { config }) {
    function matches({ tags = [] }: LoadBalancer): boolean {
      const has = (tag: string): boolean => tags.includes(tag);
      const { tags_any, tags_not, tags_not_any } = config;
      return (
        (!tags_any?.length || tags_any.some(has)) &&
        !(tags_not?.length && tags_not.every(has)) &&
        !tags_not_any?.some(has)
      );
    }
    const found = await findOne(cloud, { kind: loadBalancers, schema, config, matches });
    return {
      ...fromWire(schema, found),
      additional_vips: found.additional_vips?.flatMap((vip) => vip.ip_address ?? []),
    };
  },
});
