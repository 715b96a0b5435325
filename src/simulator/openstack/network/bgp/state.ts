import type { Schema } from "../../api/schema.ts";
import * as check from "../checks.ts";
import { Collection } from "../collection.ts";
import type { Stored } from "../model.ts";
import type { Neutron } from "../state.ts";

export type Peer = Stored<{
  name: string;
  peer_ip: string;
  remote_as: number;
  auth_type: string;
  password: string | null;
}>;

export type Speaker = Stored<{
  name: string;
  local_as: number;
  ip_version: number;
  advertise_floating_ip_host_routes: boolean;
  advertise_tenant_networks: boolean;
  peers: readonly string[];
  networks: readonly string[];
}>;

export const asNumber: Schema<number> = check.range(1, 2 ** 32 - 1);

export class DynamicRouting {
  readonly peers: Collection<Peer> = new Collection("BgpPeer", "BGP peer {id} could not be found.");
  readonly speakers: Collection<Speaker> = new Collection("BgpSpeaker", "BGP speaker {id} could not be found.");

  constructor(neutron: Neutron) {
    this.peers.cascades.push(({ id }) => this.#forget("peers", id));
    neutron.networks.cascades.push(({ id }) => this.#forget("networks", id));
  }

  unbind(speaker: Speaker, field: "peers" | "networks", id: string): void {
    this.speakers.update(speaker, { [field]: speaker[field].filter((other) => other !== id) });
  }

  #forget(field: "peers" | "networks", id: string): void {
    for (const speaker of this.speakers.all()) this.unbind(speaker, field, id);
  }
}
