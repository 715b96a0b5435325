import { ok } from "../api/call.ts";
import { type ApiError, conflict, notFound } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import { computed, editable, fixed, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { invalidInput } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { Port, SubPort, Trunk } from "./model.ts";
import type { Context, Neutron } from "./state.ts";

type SubPortRequest = Pick<SubPort, "port_id"> & Partial<SubPort>;

const HIGHEST_VLAN = 4094;
const subPortList = check.list(
  check.dictionary({ port_id: check.uuid, segmentation_type: check.text, segmentation_id: check.integer }, "port_id"),
);

export const trunks: Resource = defineKind({
  singular: "trunk",
  plural: "trunks",
  extension: "trunk",
  attributes: {
    name: editable(check.text),
    port_id: required(check.uuid),
    admin_state_up: editable(check.boolean),
    sub_ports: fixed(subPortList),
    status: computed(),
  },
  collection: (neutron) => neutron.trunks,
  create(context, { name = "", port_id, admin_state_up = true, sub_ports = [] }, standard) {
    checkFree(context.neutron, port_id);
    context.neutron.ports.find(port_id, context.caller);
    // No agent reports on a trunk, so it never comes up.
    const trunk = { ...standard, name, port_id, admin_state_up, status: "DOWN", sub_ports: [] };
    return context.neutron.trunks.add({ ...trunk, sub_ports: withSubPorts(context, trunk, sub_ports) });
  },
  remove: (_, trunk) => checkEnabled(trunk),
  // These answer with the trunk, but without its wrapper.
  actions: {
    add_subports(context, trunk, body, show) {
      const sub_ports = withSubPorts(context, trunk, subPortsIn(body));
      checkEnabled(trunk);
      context.neutron.trunks.revise(trunk, { sub_ports });
      return Object.values(show())[0];
    },
    remove_subports({ neutron }, trunk, body, show) {
      checkEnabled(trunk);
      const removed = subPortsIn(body).map(({ port_id }) => port_id);
      const missing = removed.find((id) => !trunk.sub_ports.some(({ port_id }) => port_id === id));
      if (missing) throw notFound(`SubPort ${missing} on trunk ${trunk.id} could not be found.`, "SubPortNotFound");
      neutron.trunks.revise(trunk, { sub_ports: trunk.sub_ports.filter(({ port_id }) => !removed.includes(port_id)) });
      return Object.values(show())[0];
    },
  },
  routes: (neutron) => ({
    "GET /:id/get_subports": ({ caller, param }) =>
      ok({ sub_ports: neutron.trunks.find(param("id"), caller).sub_ports }),
  }),
});

export function checkNotTrunked(neutron: Neutron, { id }: Port): void {
  const holder = holderOf(neutron, id);
  if (holder) throw conflict(`Port ${id} is currently a subport for trunk ${holder.id}.`, "PortInUseAsSubPort");
  const [trunk] = neutron.trunks.where("port_id", id);
  if (trunk) throw conflict(`Port ${id} is currently a parent port for trunk ${trunk.id}.`, "PortInUseAsTrunkParent");
}

/** What a trunk's parent port shows of it. */
export function trunkDetails(neutron: Neutron, { id }: Port): object | undefined {
  const [trunk] = neutron.trunks.where("port_id", id);
  const described = (sub: SubPort): object => ({ ...sub, mac_address: neutron.ports.get(sub.port_id)?.mac_address });
  return trunk && { trunk_id: trunk.id, sub_ports: trunk.sub_ports.map(described) };
}

function subPortsIn(body: unknown): readonly SubPortRequest[] {
  return subPortList(check.anyDictionary(body, "body").sub_ports, "sub_ports");
}

function holderOf(neutron: Neutron, subPortId: string): Trunk | undefined {
  return neutron.trunks.all().find((trunk) => trunk.sub_ports.some(({ port_id }) => port_id === subPortId));
}

function checkEnabled({ id, admin_state_up }: Trunk): void {
  if (!admin_state_up) throw conflict(`Trunk ${id} is currently disabled.`, "TrunkDisabled");
}

function parentInUse(portId: string): ApiError {
  return conflict(
    `Port ${portId} is currently in use and is not eligible for use as a parent port.`,
    "ParentPortInUse",
  );
}

function checkFree(neutron: Neutron, portId: string): void {
  if (holderOf(neutron, portId)) throw conflict(`Port ${portId} is in use by another trunk.`, "TrunkPortInUse");
  if (neutron.trunks.count("port_id", portId) > 0) throw parentInUse(portId);
}

/** The trunk's subports and the requested ones. */
function withSubPorts(context: Context, trunk: Trunk, requests: readonly SubPortRequest[]): SubPort[] {
  const all = [...trunk.sub_ports];
  for (const request of requests) {
    const subPort = readSubPort(context, trunk, request);
    if (all.some(({ port_id }) => port_id === subPort.port_id)) {
      throw invalidInput(`Non unique UUID for subport: '${subPort.port_id}'`);
    }
    if (all.some(({ segmentation_id }) => segmentation_id === subPort.segmentation_id)) {
      throw conflict(
        `segmentation_type vlan and segmentation_id ${subPort.segmentation_id} already in use on trunk ${trunk.id}.`,
        "DuplicateSubPort",
      );
    }
    all.push(subPort);
  }
  return all;
}

function readSubPort({ neutron, caller }: Context, trunk: Trunk, request: SubPortRequest): SubPort {
  const { port_id } = request;
  if (port_id === trunk.port_id) throw parentInUse(port_id);
  const { network_id, device_id } = neutron.ports.find(port_id, caller);
  const { mtu } = neutron.networks.referenced(network_id);
  const trunkMtu = neutron.networks.referenced(neutron.ports.referenced(trunk.port_id).network_id).mtu;
  if (mtu > trunkMtu) {
    throw conflict(
      `MTU ${mtu} of subport ${port_id} cannot be greater than MTU ${trunkMtu} of trunk ${trunk.port_id}.`,
      "SubPortMtuGreaterThanTrunkPortMtu",
    );
  }

  const [segment] = request.segmentation_type === "inherit" ? neutron.segments.where("network_id", network_id) : [];
  const segmentation_type = segment?.network_type ?? request.segmentation_type;
  const segmentation_id = segment?.segmentation_id ?? request.segmentation_id;
  if (!segmentation_type || segmentation_id === undefined) {
    throw invalidInput(`Invalid subport details '${repr(request)}': missing segmentation information`);
  }
  if (segmentation_type !== "vlan") throw invalidInput(`Unknown segmentation_type '${segmentation_type}'`);
  if (segmentation_id < 1 || segmentation_id > HIGHEST_VLAN) {
    throw invalidInput(`Segmentation ID '${segmentation_id}' is not in range`);
  }

  checkFree(neutron, port_id);
  if (device_id) {
    throw conflict(
      `Unable to complete operation on port ${port_id} for network ${network_id}. ` +
        `Port already has an attached device ${device_id}.`,
      "PortInUse",
    );
  }
  return { port_id, segmentation_type, segmentation_id };
}
