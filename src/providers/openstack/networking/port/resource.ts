import { type Reading, type Report, type State, toWire, type Update } from "../../../../sdk/index.ts";
import { normalCidr, normalMac } from "../../addresses.ts";
import type { Cloud } from "../../client/index.ts";
import type { OpenStackResource } from "../../declare.ts";
import { managedItems } from "../../managed.ts";
import { type Port, ports } from "../api.ts";
import { encodeFixedIps, matchFixedIps } from "../fixed-ips.ts";
import { unseenHolder, whileInUse } from "../in-use.ts";
import { createObject, neutronResource, reportObject, updateObject } from "../neutron.ts";
import { decodeBinding, encodeBinding } from "./binding.ts";
import { nameCollision } from "./collision.ts";
import { planPort } from "./plan.ts";
import { type PortSchema, schema } from "./schema.ts";
import { changeSecurityGroups, chosenGroups } from "./security-groups.ts";

export const port: OpenStackResource = neutronResource({
  type: "openstack_networking_port_v2",
  description: "A network interface that outlives the server it is attached to.",
  kind: ports,
  schema,
  conflicts: [
    ["fixed_ip", "no_fixed_ip"],
    ["security_group_ids", "no_security_groups"],
  ],
  derived: {
    all_fixed_ips: ["fixed_ip", "no_fixed_ip"],
    all_security_group_ids: ["security_group_ids", "no_security_groups", "port_security_enabled"],
    dns_assignment: ["fixed_ip", "no_fixed_ip", "dns_name"],
  },
  plan: planPort,

  async create(cloud, creation) {
    const { values } = creation;
    const { fixed_ip, no_fixed_ip, security_group_ids, no_security_groups, binding } = values;
    await createObject(cloud, ports, creation, {
      ...toWire(schema, values),
      ...((no_fixed_ip || fixed_ip.length > 0) && { fixed_ips: encodeFixedIps(fixed_ip) }),
      ...((no_security_groups || security_group_ids?.length) && { security_groups: security_group_ids ?? [] }),
      ...encodeBinding(binding[0]),
    }).catch(async (error: unknown) => {
      throw await nameCollision(cloud, values, error);
    });
  },

  async read(cloud, reading) {
    const port = await cloud.find(ports, reading.state.id);
    if (!port) return null;
    return {
      ...reportObject(schema, port, reading),
      ...(reading.imported ? await importedRequests(cloud, port) : satisfiedRequests(port, reading)),
      all_fixed_ips: port.fixed_ips?.map((ip) => ip.ip_address),
      allowed_address_pairs: decodeAddressPairs(port, reading),
      binding: decodeBinding(port),
    };
  },

  async update(cloud, update) {
    const { prior, values, changed } = update;
    const port = await cloud.get(ports, prior.id);
    const asksForAddresses = values.no_fixed_ip || values.fixed_ip.length > 0;
    await updateObject(cloud, ports, update, {
      ...toWire(schema, values, changed),
      ...((changed.has("fixed_ip") || changed.has("no_fixed_ip")) &&
        asksForAddresses && { fixed_ips: encodeFixedIps(values.fixed_ip, port.fixed_ips) }),
      security_groups: await changeSecurityGroups(cloud, port, update),
      ...(changed.has("extra_dhcp_option") && { extra_dhcp_opts: changeDhcpOptions(update) }),
      ...encodeBinding(values.binding[0], prior.binding[0]),
    });
  },

  async delete(cloud, { state }) {
    const port = await cloud.find(ports, state.id);
    if (!port) return;
    // Neutron would pull the port out of a running server.
    if (port.device_id && port.device_id !== state.device_id)
      throw unseenHolder(`${port.device_owner} ${port.device_id}`);
    await whileInUse(cloud, () => cloud.remove(ports, state.id));
  },
});

/** Of the addresses and groups that state asks for, those that the port still has. */
function satisfiedRequests(port: Port, { state }: Reading<PortSchema>): Report<State<PortSchema>> {
  const matches = port.fixed_ips && matchFixedIps(state.fixed_ip, port.fixed_ips);
  return {
    fixed_ip: matches && state.fixed_ip.filter((_, index) => matches[index]),
    security_group_ids: managedItems(port.security_groups, state.security_group_ids, false),
  };
}

/** The arguments that would have made this port. A lone `default` group is what Neutron gives unasked. */
async function importedRequests(cloud: Cloud, port: Port): Promise<Report<State<PortSchema>>> {
  const isDefault = port.security_groups?.length === 1 && (await chosenGroups(cloud, port)).length === 0;
  return {
    fixed_ip: port.fixed_ips,
    no_fixed_ip: port.fixed_ips?.length === 0,
    security_group_ids: isDefault ? [] : port.security_groups,
    no_security_groups: port.security_groups?.length === 0,
  };
}

/** Neutron fills in the port's own MAC address where a pair has none. */
function decodeAddressPairs(port: Port, { state }: Reading<PortSchema>): Port["allowed_address_pairs"] {
  return port.allowed_address_pairs?.map(({ ip_address, mac_address }) => {
    const isWritten = state.allowed_address_pairs.some(
      (known) =>
        normalCidr(known.ip_address) === normalCidr(ip_address) && normalMac(known.mac_address ?? "") === mac_address,
    );
    return { ip_address, mac_address: mac_address === port.mac_address && !isWritten ? "" : mac_address };
  });
}

/** Neutron merges options by name, and removes one whose value is null. */
function changeDhcpOptions({ prior, values }: Update<PortSchema>): object[] {
  const kept = values.extra_dhcp_option;
  const removed = prior.extra_dhcp_option.filter(
    (old) => !kept.some(({ name, ip_version }) => name === old.name && ip_version === old.ip_version),
  );
  return [
    ...removed.map(({ name, ip_version }) => ({ opt_name: name, opt_value: null, ip_version })),
    ...kept.map(({ name, value, ip_version }) => ({ opt_name: name, opt_value: value, ip_version })),
  ];
}
