import type { Kind } from "../client/index.ts";
import type { NeutronObject } from "../networking/api.ts";

export interface Speaker extends NeutronObject {
  readonly local_as?: number;
  readonly peers?: readonly string[];
  readonly networks?: readonly string[];
}

export interface Route {
  readonly destination?: string;
  readonly next_hop?: string;
}

// Neither has a description or a unique field, so nothing can prove whose one is.

export const speakers: Kind<Speaker> = {
  service: "network",
  noun: "BGP speaker",
  path: ["bgp-speakers"],
  singular: "bgp_speaker",
  plural: "bgp_speakers",
  proof: {
    by: "nothing",
    // The owner is no guide, as Neutron may ignore the one that it is given.
    candidates: async (cloud, { name = "", local_as }) =>
      (await cloud.list(speakers)).filter((speaker) => speaker.name === name && speaker.local_as === local_as),
  },
};

export const peers: Kind<NeutronObject> = {
  service: "network",
  noun: "BGP peer",
  path: ["bgp-peers"],
  singular: "bgp_peer",
  plural: "bgp_peers",
  proof: {
    by: "nothing",
    candidates: async (cloud, { name = "", peer_ip }) =>
      (await cloud.list(peers, { query: { peer_ip: String(peer_ip) } })).filter((peer) => peer.name === name),
  },
};
