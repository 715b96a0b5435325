import { isObject } from "../../../core/json.ts";
import { ok } from "../../api/call.ts";
import { conflict, notFound } from "../../api/errors.ts";
import { UUID } from "../../api/values.ts";
import { computed, editable, OPTIONAL_ATTRIBUTES, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { badResourceRequest } from "../errors.ts";
import { type Action, defineKind, type Resource } from "../kind.ts";
import { advertisedRoutes } from "./routes.ts";
import { asNumber, DynamicRouting, type Speaker } from "./state.ts";

function idIn(body: unknown, name: string): string {
  const id = isObject(body) ? body[name] : undefined;
  if (typeof id === "string" && UUID.test(id)) return id;
  const reason = id === undefined ? `${name} must be specified` : `'${id}' is not a valid UUID`;
  throw badResourceRequest("bgp-speaker", reason);
}

const addPeer: Action<Speaker> = ({ neutron, caller }, speaker, body) => {
  const { peers, speakers } = neutron.plugin(DynamicRouting);
  const { id, peer_ip } = peers.find(idIn(body, "bgp_peer_id"), caller);
  if (speaker.peers.some((other) => peers.referenced(other).peer_ip === peer_ip)) {
    throw conflict(
      `BGP Speaker ${speaker.id} is already configured to peer with a BGP Peer at ${peer_ip}, ` +
        `it cannot peer with BGP Peer ${id}.`,
      "DuplicateBgpPeerIpException",
    );
  }
  speakers.update(speaker, { peers: [...speaker.peers, id] });
  return { bgp_peer_id: id };
};

const removePeer: Action<Speaker> = ({ neutron }, speaker, body) => {
  const id = idIn(body, "bgp_peer_id");
  if (!speaker.peers.includes(id)) {
    throw notFound(`BGP peer ${id} is not associated with BGP speaker ${speaker.id}.`, "BgpSpeakerPeerNotAssociated");
  }
  neutron.plugin(DynamicRouting).unbind(speaker, "peers", id);
  return { bgp_peer_id: id };
};

const addNetwork: Action<Speaker> = ({ neutron, caller }, speaker, body) => {
  const { id } = neutron.networks.find(idIn(body, "network_id"), caller);
  if (speaker.networks.includes(id)) {
    throw conflict(`Network ${id} is already bound to BgpSpeaker ${speaker.id}.`, "BgpSpeakerNetworkBindingError");
  }
  neutron.plugin(DynamicRouting).speakers.update(speaker, { networks: [...speaker.networks, id] });
  return { network_id: id };
};

const removeNetwork: Action<Speaker> = ({ neutron }, speaker, body) => {
  const id = idIn(body, "network_id");
  if (!speaker.networks.includes(id)) {
    throw notFound(`Network ${id} is not associated with BGP speaker ${speaker.id}.`, "BgpSpeakerNetworkNotAssociated");
  }
  neutron.plugin(DynamicRouting).unbind(speaker, "networks", id);
  return { network_id: id };
};

export const bgpSpeakers: Resource = defineKind({
  singular: "bgp_speaker",
  plural: "bgp_speakers",
  extension: "bgp",
  admin: "see",
  lacks: OPTIONAL_ATTRIBUTES,
  attributes: {
    name: editable(check.text),
    local_as: required(asNumber),
    ip_version: required(check.oneOf(4, 6)),
    advertise_floating_ip_host_routes: editable(check.boolean),
    advertise_tenant_networks: editable(check.boolean),
    peers: computed(),
    networks: computed(),
  },
  collection: (neutron) => neutron.plugin(DynamicRouting).speakers,
  create: ({ neutron, caller }, input, standard) =>
    neutron.plugin(DynamicRouting).speakers.add({
      ...standard,
      // Whatever owner the request names.
      project_id: caller.projectId ?? "",
      name: "",
      advertise_floating_ip_host_routes: true,
      advertise_tenant_networks: true,
      ...input,
      peers: [],
      networks: [],
    }),
  actions: {
    add_bgp_peer: addPeer,
    remove_bgp_peer: removePeer,
    add_gateway_network: addNetwork,
    remove_gateway_network: removeNetwork,
  },
  routes: (neutron) => ({
    "GET /:id/get_advertised_routes": ({ caller, param }) => {
      const speaker = neutron.plugin(DynamicRouting).speakers.find(param("id"), caller);
      return ok({ advertised_routes: advertisedRoutes(neutron, speaker) });
    },
  }),
});
