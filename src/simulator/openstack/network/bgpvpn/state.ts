import { conflict } from "../../api/errors.ts";
import { Collection } from "../collection.ts";
import type { Stored } from "../model.ts";
import type { Neutron } from "../state.ts";

export type BgpVpn = Stored<{
  name: string;
  type: string;
  route_targets: readonly string[];
  import_targets: readonly string[];
  export_targets: readonly string[];
  route_distinguishers: readonly string[];
  local_pref: number | null;
  vni: number | null;
}>;

export type Route = Readonly<{ type: string; prefix?: string; bgpvpn_id?: string; local_pref: number | null }>;

export type NetworkAssociation = Stored<{ bgpvpn_id: string; network_id: string }>;
export type RouterAssociation = Stored<{ bgpvpn_id: string; router_id: string; advertise_extra_routes: boolean }>;
export type PortAssociation = Stored<{
  bgpvpn_id: string;
  port_id: string;
  advertise_fixed_ips: boolean;
  routes: readonly Route[];
}>;

const missing = (member: string): string => `BGPVPN ${member} association {id} could not be found for BGPVPN {parent}`;

export class BgpVpnPlugin {
  readonly vpns: Collection<BgpVpn> = new Collection("BGPVPN", "BGPVPN {id} could not be found");
  readonly networks: Collection<NetworkAssociation> = new Collection("BGPVPNNetAssoc", missing("network"));
  readonly routers: Collection<RouterAssociation> = new Collection("BGPVPNRouterAssoc", missing("router"));
  readonly ports: Collection<PortAssociation> = new Collection("BGPVPNPortAssoc", missing("port"));

  constructor(neutron: Neutron) {
    neutron.networks.cascades.push(({ id }) => deleteWhere(this.networks, "network_id", id));
    neutron.routers.cascades.push(({ id }) => deleteWhere(this.routers, "router_id", id));
    neutron.ports.cascades.push(({ id }) => deleteWhere(this.ports, "port_id", id));
    this.vpns.cascades.push(({ id }) => this.#forget(id));
    neutron.routerGuards.addInterface.push(({ id }, networkId) => this.#checkInterface(id, networkId));
  }

  #checkInterface(routerId: string, networkId: string): void {
    const vpns = this.networks.where("network_id", networkId).map(({ bgpvpn_id }) => this.vpns.referenced(bgpvpn_id));
    if (this.routers.count("router_id", routerId) === 0 || !vpns.some(({ type }) => type === "l3")) return;
    throw conflict(
      "Error cannot perform router interface attachment due to Bad bgpvpn request: It is not allowed to add an " +
        "interface to a router if both the router and the network are bound to an L3 BGPVPN.",
      "RouterInterfaceAttachmentConflict",
    );
  }

  #forget(id: string): void {
    deleteWhere(this.networks, "bgpvpn_id", id);
    deleteWhere(this.routers, "bgpvpn_id", id);
    deleteWhere(this.ports, "bgpvpn_id", id);
    for (const association of this.ports.all()) {
      this.ports.update(association, { routes: association.routes.filter((route) => route.bgpvpn_id !== id) });
    }
  }
}

function deleteWhere<Row extends Stored<object>, Field extends keyof Row>(
  collection: Collection<Row>,
  field: Field,
  id: Row[Field],
): void {
  for (const row of collection.where(field, id)) collection.delete(row);
}
