import { isIP } from "node:net";
import {
  ArgumentError,
  blockSet,
  bool,
  fromWire,
  int,
  list,
  type Memory,
  string,
  toWire,
  type Values,
} from "../../../sdk/index.ts";
import { isCidr, normalAddress, normalCidr } from "../addresses.ts";
import { atLeast } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { description, name, tenant_id } from "../networking/fields.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { connections, services } from "./api.ts";
import { updateOnceReported } from "./pending.ts";

const dpdFields = {
  action: string("What to do once the peer counts as dead. Neutron's default is `hold`.")
    .optional()
    .computed()
    .oneOf("hold", "clear", "restart", "restart-by-peer", "disabled"),
  interval: int("Seconds between probes. Neutron's default is 30.").optional().computed().check(atLeast(0)),
  timeout: int("Seconds of silence after which the peer counts as dead. More than `interval`; by default 120.")
    .optional()
    .computed()
    .check(atLeast(0)),
};

const schema = {
  name,
  description,
  vpnservice_id: string("The VPN service.").required().replaces(),
  ikepolicy_id: string("The IKE policy.").required().replaces(),
  ipsecpolicy_id: string("The IPsec policy.").required().replaces(),
  peer_address: string("The peer gateway's address, or a host name, which Neutron resolves once.")
    .required()
    .comparedAs(normalAddress),
  peer_id: string("The identity that the peer presents, often its address.").required(),
  local_id: string("The identity to present to the peer. The service's address, unless set.").optional(),
  // Neutron does return it, but an import cannot know whether the key is meant to stay out of state.
  psk: string("The pre-shared key. Wrap it in `sensitive()`, or use `psk_wo`.").optional().unreadable().local(),
  psk_wo: writeOnlyForm("psk").sensitive(),
  psk_wo_version: writeOnlyVersion("psk", "sends the key again"),
  local_ep_group_id: string("The endpoint group of local subnets, if the service has no `subnet_id`.").optional(),
  peer_ep_group_id: string("The endpoint group of the peer's networks, if the service has no `subnet_id`.").optional(),
  peer_cidrs: list(string().check(isCidr), "The peer's networks, in any order, if the service has a `subnet_id`.")
    .optional()
    .comparedAs((cidrs) => cidrs.map(normalCidr).toSorted()),
  initiator: string("Whether this end may start the tunnel, as by default, or only answers.")
    .optional()
    .computed()
    .oneOf("bi-directional", "response-only"),
  mtu: int("The largest packet. At least 68, or 1280 for IPv6; by default 1500.").optional().computed(),
  dpd: blockSet("Dead peer detection.", dpdFields).atMost(1).computed().local(),
  admin_state_up: bool("Whether it is switched on. If it is created off, Neutron may refuse every change.").default(
    true,
  ),
  tenant_id,
  value_specs,
};

type Connection = Values<typeof schema>;

export const siteConnection: OpenStackResource = openstackResource({
  type: "openstack_vpnaas_site_connection_v2",
  description: "An IPsec tunnel to another site. It counts as created without waiting for the peer to answer.",
  schema,
  conflicts: [
    ["psk", "psk_wo"],
    ["peer_cidrs", "local_ep_group_id"],
    ["peer_cidrs", "peer_ep_group_id"],
  ],

  validate({ psk, psk_wo }) {
    if (!psk && !psk_wo) throw new ArgumentError("psk", "Set psk or psk_wo.");
  },

  async create(cloud, { values, config, save }) {
    const { id } = await cloud.create(connections, {
      ...toWire(schema, values),
      ...encodeDpd(values),
      psk: values.psk || config.psk_wo,
      ...expandValueSpecs(values.value_specs),
    });
    save({ id });
  },

  async read(cloud, { state, memory }) {
    const connection = await cloud.find(connections, state.id);
    if (!connection) return null;
    return {
      ...fromWire(schema, connection),
      peer_address: peerAddress(state.peer_address, connection.peer_address, memory),
      psk: state.psk ? connection.psk : undefined,
      dpd: connection.dpd ? [connection.dpd] : undefined,
    };
  },

  async update(cloud, { prior, values, config, changed, memory, save }) {
    const sendsKey = changed.has("psk") || changed.has("psk_wo_version");
    const body = {
      ...toWire(schema, values, changed),
      ...(changed.has("dpd") && encodeDpd(values)),
      ...(sendsKey && { psk: values.psk || config.psk_wo }),
    };
    await updateOnceReported(cloud, connections, prior.id, body, () => whyNoReport(cloud, prior));
    // Were the old key left in state, the read after a failure would put a write-only one in its place.
    save({ psk: values.psk });
    if (changed.has("peer_address")) memory.resolvedPeer = undefined;
  },

  delete: (cloud, { state }) => cloud.remove(connections, state.id),
});

function encodeDpd({ dpd }: Connection): object {
  const [block] = dpd ?? [];
  return block ? { dpd: toWire(dpdFields, block) } : {};
}

/** Neutron stores a host name as its address. The name stands for as long as that address does. */
function peerAddress(written: string | null, stored: string | undefined, memory: Memory): string | undefined {
  if (!written || !stored || isIP(written)) return stored;
  memory.resolvedPeer ??= stored;
  return memory.resolvedPeer === stored ? written : stored;
}

async function whyNoReport(cloud: Cloud, { admin_state_up, vpnservice_id }: Connection): Promise<string | undefined> {
  if (!admin_state_up) return "A connection that was created switched off stays pending.";
  const service = await cloud.get(services, vpnservice_id);
  return service.admin_state_up === false
    ? "A new connection is pending while its service is switched off."
    : undefined;
}
