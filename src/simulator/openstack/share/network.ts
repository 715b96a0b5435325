import { omit, pick } from "../../core/json.ts";
import { runAction } from "../api/actions.ts";
import { accepted, type Call, ok, type Reply, type Routes, under } from "../api/call.ts";
import { badRequest, conflict, forbidden } from "../api/errors.ts";
import { openObject } from "../api/schema.ts";
import { fixedUuid } from "../api/values.ts";
import { serviceActions } from "./network-services.ts";
import { type Manila, ownedBy, type ShareNetwork } from "./state.ts";
import { bodyOf, listed, text } from "./wire.ts";

const schema = openObject({ name: text, description: text, neutron_net_id: text, neutron_subnet_id: text });
const SUBNET_FIELDS = [
  "neutron_net_id",
  "neutron_subnet_id",
  "cidr",
  "ip_version",
  "network_type",
  "segmentation_id",
] as const;
const FILTERS = ["name", "description", ...SUBNET_FIELDS] as const;

export function networkRoutes(manila: Manila): Routes {
  const { networks, shares } = manila;
  const own = ({ param, caller }: Call): ShareNetwork => manila.findNetwork(param("id"), caller);
  const show = (call: Call, network: ShareNetwork): Reply => ok({ share_network: view(call, network) });

  /** Manila does not ask Neutron about the ids until it starts a share server. */
  function create(call: Call): Reply {
    const input = bodyOf(call, "share_network", schema);
    if ("neutron_net_id" in input !== "neutron_subnet_id" in input) {
      throw badRequest(
        "When creating a new share network subnet you need to specify both neutron_net_id and neutron_subnet_id or " +
          "none of them.",
      );
    }
    const network = networks.add({
      ...ownedBy(call.caller, input),
      status: "active",
      neutron_net_id: input.neutron_net_id ?? null,
      neutron_subnet_id: input.neutron_subnet_id ?? null,
      cidr: null,
      ip_version: null,
      network_type: null,
      segmentation_id: null,
      services: [],
      checked: new Set(),
    });
    return show(call, network);
  }

  function update(call: Call): Reply {
    const input = bodyOf(call, "share_network", schema);
    const network = own(call);
    if (manila.hasServer(network) && Object.keys(omit(input, "name", "description")).length > 0) {
      throw forbidden(
        `Cannot update share network ${network.id}. It is used by share servers. Only 'name' and 'description' fields ` +
          "are available for update",
      );
    }
    return show(call, networks.update(network, input));
  }

  function list(call: Call): Reply {
    const serviceId = call.query.get("security_service_id");
    const rows = networks
      .all()
      .filter(({ services }) => serviceId === null || services.some(({ id }) => id === serviceId))
      .filter((network) => FILTERS.every((key) => matches(network, key, call.query.get(key))));
    return ok({ share_networks: listed(call, { rows, filters: [], view: (network) => view(call, network) }) });
  }

  return under("/share-networks", {
    "GET ": list,
    "GET /detail": list,
    "POST ": create,
    "GET /:id": (call) => show(call, own(call)),
    "PUT /:id": update,
    "DELETE /:id": (call) => {
      const network = own(call);
      const count = shares.count("share_network_id", network.id);
      if (count > 0) throw conflict(`Can not delete share network ${network.id}, it has ${count} share(s).`);
      networks.delete(network);
      return accepted();
    },
    "POST /:id/action": (call) =>
      runAction(call, own(call), serviceActions(manila, call, show), [
        "reset_status",
        "share_network_subnet_create_check",
      ]),
  });
}

/** The subnet's fields filter at every microversion, though not every one shows them at the top. */
function matches(network: ShareNetwork, key: keyof ShareNetwork, wanted: string | null): boolean {
  return wanted === null || String(network[key]) === wanted;
}

function view({ version }: Call, network: ShareNetwork): Record<string, unknown> {
  const subnet = pick(network, ...SUBNET_FIELDS);
  const share_network_subnets = [{ id: fixedUuid("subnet", network.id), availability_zone: null, ...subnet }];
  return {
    ...pick(network, "id", "name", "description", "project_id", "created_at"),
    ...version.before("2.51", subnet),
    ...version.since("2.51", { share_network_subnets }),
    ...version.since("2.63", { status: network.status, security_service_update_support: true }),
  };
}
