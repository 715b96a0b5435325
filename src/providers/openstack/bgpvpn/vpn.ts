import { bool, type Field, int, set, string } from "../../../sdk/index.ts";
import { between } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { refuseUnseen } from "../firewall/holders.ts";
import { name } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { bgpVpns } from "./api.ts";
import { localPreference, project_id } from "./fields.ts";

function isCommunity(text: string): string | undefined {
  return /^(\d+|\d+(\.\d+){3}):\d+$/.test(text) ? undefined : 'must have the form "64512:1" or "192.0.2.1:1"';
}

function communities(description: string): Field<string[] | null> {
  return set(string().check(isCommunity), description).optional().computed();
}

export const vpn: OpenStackResource = neutronResource({
  type: "openstack_bgpvpn_v2",
  description:
    "A BGP VPN outside the cloud, which networks, routers and ports can join. By default only an administrator can create one.",
  kind: bgpVpns,
  schema: {
    name,
    type: string("`l3` for an IP VPN, as by default, or `l2` for an Ethernet VPN.")
      .optional()
      .computed()
      .oneOf("l2", "l3")
      .replaces(),
    route_targets: communities("The route targets to both import and export, such as `64512:1`."),
    import_targets: communities("More route targets to import."),
    export_targets: communities("More route targets to export."),
    route_distinguishers: communities("The distinguishers from which one is picked for announced routes."),
    local_pref: localPreference("The BGP local preference of announced routes."),
    vni: int("The VXLAN identifier for all its traffic. It needs the `bgpvpn-vni` extension.")
      .optional()
      .check(between(0, 2 ** 24 - 1))
      .replaces(),
    project_id,
    shared: bool("Whether every project may use it, on clouds that offer that.").computed(),
    networks: set(string(), "The ids of the associated networks.").computed(),
    routers: set(string(), "The ids of the associated routers.").computed(),
    ports: set(string(), "The ids of the associated ports.").computed(),
  },
  // Associations that are destroyed or updated in the same apply may go first.
  derived: { networks: "always", routers: "always", ports: "always" },

  encode: ({ vni, local_pref }, changed) =>
    changed
      ? { local_pref: changed.has("local_pref") ? local_pref || null : undefined }
      : { local_pref: local_pref || undefined, vni: vni || undefined },
  decode: ({ shared = false }) => ({ shared }),

  // Neutron deletes the associations too, without a word.
  async delete(cloud, { state }) {
    const current = await cloud.find(bgpVpns, state.id);
    refuseUnseen("network", current?.networks ?? [], state.networks);
    refuseUnseen("router", current?.routers ?? [], state.routers);
    refuseUnseen("port", current?.ports ?? [], state.ports);
    await cloud.remove(bgpVpns, state.id);
  },
});
