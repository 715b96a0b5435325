// A speaker gains and loses its peers and networks one call at a time.
import type { Cloud } from "../client/index.ts";
import { unlessGone } from "../errors.ts";
import { speakers } from "./api.ts";

const CALLS = {
  peers: { object: "bgp_peer", field: "bgp_peer_id" },
  networks: { object: "gateway_network", field: "network_id" },
};

export type Bound = keyof typeof CALLS;

export async function bind(cloud: Cloud, speaker: string, bound: Bound, id: string): Promise<void> {
  const { object, field } = CALLS[bound];
  await cloud.call("network", {
    method: "PUT",
    path: [...speakers.path, speaker, `add_${object}`],
    body: { [field]: id },
    repeatable: false,
    tookEffect: async (looking) => (await looking.get(speakers, speaker))[bound]?.includes(id) ?? false,
  });
}

/** Succeeds if it is not bound, as after its deletion. */
export async function unbind(cloud: Cloud, speaker: string, bound: Bound, id: string): Promise<void> {
  const { object, field } = CALLS[bound];
  const path = [...speakers.path, speaker, `remove_${object}`];
  await cloud.call("network", { method: "PUT", path, body: { [field]: id }, repeatable: true }).catch(unlessGone);
}
