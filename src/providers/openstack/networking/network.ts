import { bool, int, set, string } from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { value_specs } from "../value-specs.ts";
import { networks } from "./api.ts";
import { description, name, tagged, tenant_id } from "./fields.ts";
import { describePorts } from "./in-use.ts";
import { decodeSegments, encodeSegments, segments } from "./network-segments.ts";
import { neutronResource } from "./neutron.ts";

export const network: OpenStackResource = neutronResource({
  type: "openstack_networking_network_v2",
  description: "A layer 2 network, which subnets give addresses to.",
  kind: networks,
  schema: {
    name,
    description,
    admin_state_up: bool("Whether the network carries traffic.").optional().computed(),
    shared: bool("Whether every project may attach to it.").optional().computed(),
    external: bool("Whether routers may use it as their gateway.").optional().computed().wire("router:external"),
    mtu: int("The largest packet, in bytes.").optional().computed().check(atLeast(0)),
    port_security_enabled: bool("The default for new ports.").optional().computed(),
    dns_domain: string("The domain of its ports' DNS records, ending in a dot.").optional().computed(),
    qos_policy_id: string("The QoS policy of its ports.").optional().computed(),
    transparent_vlan: bool("Whether it passes VLAN tags.").optional().computed().replaces().wire("vlan_transparent"),
    availability_zone_hints: set(string(), "Zones for its DHCP servers.").optional().computed().replaces(),
    segments,
    tenant_id,
    ...tagged,
    value_specs,
  },
  encode: (values, changed) => ({
    ...((!changed || changed.has("segments")) && encodeSegments(values.segments)),
    // A cloud without the extension refuses the field even when it is false.
    ...(!values.transparent_vlan && { vlan_transparent: undefined }),
  }),
  decode: (network, { state }) => ({ segments: decodeSegments(network, state.segments) }),
  findHolders: (cloud, { id }) => describePorts(cloud, { network_id: id }),
});
