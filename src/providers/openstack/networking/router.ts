import { ArgumentError, blockList, bool, list, string, toWire, UNKNOWN, type Values } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import type { OpenStackResource } from "../declare.ts";
import { sorted } from "../managed.ts";
import { value_specs } from "../value-specs.ts";
import { routers } from "./api.ts";
import { description, name, tagged, tenant_id } from "./fields.ts";
import { encodeFixedIps, inOrderOf, isSatisfied, onFirstFreeSubnet } from "./fixed-ips.ts";
import { describeFloatingIps, describePorts, whileInUse } from "./in-use.ts";
import { createObject, neutronResource, updateObject } from "./neutron.ts";

const schema = {
  name,
  description,
  admin_state_up: bool("Whether the router forwards traffic.").optional().computed(),
  distributed: bool("Whether it runs on every compute host. Needs an administrator.").optional().computed().replaces(),
  availability_zone_hints: list(string(), "Zones to run it in.").optional().computed().replaces().comparedAs(sorted),

  external_network_id: string("The gateway's network. Leaving it out keeps the gateway; see `no_gateway`.")
    .optional()
    .computed()
    .local(),
  no_gateway: bool("Removes the gateway, with its addresses.").optional().local(),
  enable_snat: bool("Whether the gateway translates source addresses.").optional().computed().local(),
  external_qos_policy_id: string("The gateway's QoS policy.").optional().computed().local(),
  external_fixed_ip: blockList("An address for the gateway. Usually needs an administrator.", {
    subnet_id: string("The subnet to take it from.").optional().computed(),
    ip_address: address("The address.").optional().computed(),
  })
    .computed()
    .local(),
  external_subnet_ids: list(string(), "Subnets to try in turn for a new gateway's address, until one has room.")
    .optional()
    .unreadable()
    .local(),
  vendor_options: blockList("Ways round the limits of some clouds.", {
    set_router_gateway_after_create: bool("Sets the gateway in a second request.").default(false),
  })
    .atMost(1)
    .local(),

  tenant_id,
  ...tagged,
  value_specs,
};

const GATEWAY_SETTINGS = ["enable_snat", "external_qos_policy_id", "external_fixed_ip", "external_subnet_ids"] as const;

export const router: OpenStackResource = neutronResource({
  type: "openstack_networking_router_v2",
  description: "A router between subnets, with an optional gateway to an external network.",
  kind: routers,
  schema,
  conflicts: [
    ["external_network_id", "no_gateway"],
    ["external_fixed_ip", "external_subnet_ids"],
  ],
  derived: {
    external_network_id: ["no_gateway"],
    external_fixed_ip: ["no_gateway", "external_network_id"],
    enable_snat: ["no_gateway", "external_network_id"],
    external_qos_policy_id: ["no_gateway", "external_network_id"],
  },

  plan({ config, prior, planned }) {
    const network = config.no_gateway === true ? null : config.external_network_id || prior?.external_network_id;
    const needy = GATEWAY_SETTINGS.find((name) => {
      const value = config[name];
      return value !== UNKNOWN && (Array.isArray(value) ? value.length > 0 : value);
    });
    if (needy && !network)
      throw new ArgumentError(needy, `${needy} is part of a gateway, and needs external_network_id.`);
    // Without a gateway there is nothing to remove.
    if (prior && config.no_gateway === true && !prior.external_network_id) planned.no_gateway = prior.no_gateway;
    if (
      prior &&
      config.external_fixed_ip !== UNKNOWN &&
      isSatisfied(config.external_fixed_ip, prior.external_fixed_ip)
    ) {
      planned.external_fixed_ip = prior.external_fixed_ip;
    }
  },

  async create(cloud, creation) {
    const { values, config } = creation;
    const body = toWire(schema, values);
    if (!values.external_network_id) {
      await createObject(cloud, routers, creation, body);
    } else if (values.vendor_options[0]?.set_router_gateway_after_create) {
      const { id } = await createObject(cloud, routers, creation, body);
      await onFirstFreeSubnet(values.external_subnet_ids, (subnet) =>
        cloud.update(routers, id, gateway(config, values, subnet)),
      );
    } else {
      await onFirstFreeSubnet(values.external_subnet_ids, (subnet) =>
        createObject(cloud, routers, creation, { ...body, ...gateway(config, values, subnet) }),
      );
    }
  },

  decode({ external_gateway_info: info }, { state }) {
    if (info === undefined) return {};
    return {
      external_network_id: info?.network_id ?? null,
      enable_snat: info ? info.enable_snat : null,
      external_qos_policy_id: info ? info.qos_policy_id : null,
      external_fixed_ip: info
        ? info.external_fixed_ips && inOrderOf(state.external_fixed_ip, info.external_fixed_ips)
        : [],
      no_gateway: state.no_gateway && !info,
    };
  },

  async update(cloud, update) {
    const { values, config, changed } = update;
    await updateObject(cloud, routers, update, toWire(schema, values, changed));
    const { id } = update.prior;
    // Floating IPs that hold the old gateway may be on their way out in the same apply.
    const setGateway = (body: object): Promise<void> =>
      whileInUse(
        cloud,
        () => cloud.update(routers, id, body),
        () => describeFloatingIps(cloud, id),
      );

    if (values.no_gateway) {
      if (changed.has("no_gateway")) await setGateway({ external_gateway_info: {} });
    } else if (changed.has("external_network_id")) {
      await onFirstFreeSubnet(values.external_subnet_ids, (subnet) => setGateway(gateway(config, values, subnet)));
    } else if (GATEWAY_SETTINGS.some((name) => name !== "external_subnet_ids" && changed.has(name))) {
      await setGateway(gateway(config, values));
    }
  },

  findHolders: (cloud, { id }) =>
    describePorts(cloud, { device_id: id }, (port) => port.device_owner !== "network:router_gateway"),
});

/** Neutron's policy looks at which fields are sent, so those that the user did not write are left out if they can be. */
function gateway(config: Values<typeof schema>, values: Values<typeof schema>, subnet_id?: string): object {
  const addresses = subnet_id ? [{ subnet_id }] : config.external_fixed_ip.length > 0 && values.external_fixed_ip;
  return {
    external_gateway_info: {
      network_id: values.external_network_id,
      // Left out, it would go back to the cloud's default.
      ...((config.enable_snat !== null || values.enable_snat === false) && {
        enable_snat: values.enable_snat ?? false,
      }),
      ...(config.external_qos_policy_id && { qos_policy_id: values.external_qos_policy_id }),
      ...(addresses && { external_fixed_ips: encodeFixedIps(addresses) }),
    },
  };
}
