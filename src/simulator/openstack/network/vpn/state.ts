import { conflict } from "../../api/errors.ts";
import { Collection } from "../collection.ts";
import type { Router, Stored, Subnet } from "../model.ts";
import type { Neutron } from "../state.ts";

export type Policy = Stored<{ name: string; lifetime: Readonly<{ units: string; value: number }> }>;

export type EndpointGroup = Stored<{ name: string; type: string; endpoints: readonly string[] }>;

export type Service = Stored<{
  name: string;
  router_id: string;
  subnet_id: string | null;
  flavor_id: null;
  admin_state_up: boolean;
  status: string;
  external_v4_ip: string | null;
  external_v6_ip: string | null;
}>;

export type Connection = Stored<{
  name: string;
  vpnservice_id: string;
  ikepolicy_id: string;
  ipsecpolicy_id: string;
  local_id: string;
  peer_id: string;
  peer_address: string;
  peer_cidrs: readonly string[];
  local_ep_group_id: string | null;
  peer_ep_group_id: string | null;
  psk: string;
  mtu: number;
  initiator: string;
  dpd: Readonly<{ action: string; interval: number; timeout: number }>;
  route_mode: string;
  auth_mode: string;
  admin_state_up: boolean;
  status: string;
}>;

export class Vpnaas {
  readonly ikePolicies: Collection<Policy> = new Collection("IKEPolicy", "IKEPolicy {id} could not be found");
  readonly ipsecPolicies: Collection<Policy> = new Collection("IPsecPolicy", "IPsecPolicy {id} could not be found");
  readonly endpointGroups: Collection<EndpointGroup> = new Collection(
    "VPNEndpointGroup",
    "Endpoint group {id} could not be found",
  );
  readonly services: Collection<Service> = new Collection("VPNService", "VPNService {id} could not be found");
  readonly connections: Collection<Connection> = new Collection(
    "IPsecSiteConnection",
    "ipsec_site_connection {id} not found",
  );

  constructor(neutron: Neutron) {
    neutron.routerGuards.removeGateway.push((router) => this.#holdRouter(router));
    neutron.routerGuards.removeInterface.push((router, subnet) => this.#holdInterface(router, subnet));
    neutron.subnets.guards.push((subnet) => this.#holdSubnet(subnet));
  }

  #holdRouter({ id }: Router): void {
    const ids = this.services.where("router_id", id).map((service) => service.id);
    if (ids.length === 0) return;
    const message = `Router ${id} is currently used by VPN service${ids.length > 1 ? "s" : ""} (${ids.join(",")})`;
    throw conflict(message, "RouterInUse");
  }

  #holdInterface(router: Router, { id }: Subnet): void {
    const services = this.services.where("router_id", router.id);
    const service = services.find(({ subnet_id }) => subnet_id === id);
    if (service) throw conflict(`Subnet ${id} is used by VPNService ${service.id}`, "SubnetInUseByVPNService");
    const connection = services
      .flatMap((own) => this.connections.where("vpnservice_id", own.id))
      .find(({ local_ep_group_id }) => this.endpointGroups.get(local_ep_group_id)?.endpoints.includes(id));
    if (!connection) return;
    throw conflict(
      `Subnet ${id} is used by ipsec site connection ${connection.id}`,
      "SubnetInUseByIPsecSiteConnection",
    );
  }

  #holdSubnet({ id }: Subnet): void {
    const group = this.endpointGroups.where("type", "subnet").find(({ endpoints }) => endpoints.includes(id));
    if (!group) return;
    const reason = `Subnet ${id} is used by endpoint group ${group.id}`;
    throw conflict(`Unable to complete operation on subnet ${id}: ${reason}.`, "SubnetInUse");
  }
}
