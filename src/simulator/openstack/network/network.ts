import { omit, pick } from "../../core/json.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { ZONE } from "../region.ts";
import { scopeOfNetwork } from "./address-scope.ts";
import { type CreateInput, computed, editable, fixed, type UpdateInput } from "./attributes.ts";
import * as check from "./checks.ts";
import { standardFields } from "./collection.ts";
import { invalidInput } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import { DEVICE_OWNER, type Network, type Segment, type Standard } from "./model.ts";
import { removePort } from "./port-store.ts";
import { checkQosPolicy } from "./qos-policy.ts";
import { defaultSecurityGroup } from "./security-group.ts";
import { chooseSegments, maxMtu, type SegmentPlan } from "./segment.ts";
import type { Context, Neutron } from "./state.ts";

const providerChecks = {
  "provider:network_type": check.text,
  "provider:physical_network": check.nullable(check.text),
  "provider:segmentation_id": check.nullable(check.integer),
};
const PROVIDER_FIELDS = ["provider:network_type", "provider:physical_network", "provider:segmentation_id"] as const;
const provider = { extension: "provider", admin: "see" } as const;

const attributes = {
  name: editable(check.text),
  admin_state_up: editable(check.boolean),
  shared: editable(check.boolean, { admin: "set", default: false }),
  "router:external": editable(check.boolean, { extension: "external-net", admin: "set", default: false }),
  is_default: editable(check.boolean, { extension: "external-net", admin: "set", default: false }),
  mtu: editable(check.count, { extension: "net-mtu" }),
  port_security_enabled: editable(check.boolean, { extension: "port-security" }),
  qos_policy_id: editable(check.nullable(check.uuid), { extension: "qos" }),
  dns_domain: editable(check.dnsDomain, { extension: "dns-integration" }),
  vlan_transparent: fixed(check.boolean, { extension: "vlan-transparent" }),
  availability_zone_hints: fixed(check.uniqueList(check.text), { extension: "network_availability_zone" }),
  "provider:network_type": editable(providerChecks["provider:network_type"], provider),
  "provider:physical_network": editable(providerChecks["provider:physical_network"], provider),
  "provider:segmentation_id": editable(providerChecks["provider:segmentation_id"], provider),
  segments: editable(check.list(check.dictionary(providerChecks)), { extension: "multi-provider", admin: "see" }),
  status: computed(),
  subnets: computed(),
  availability_zones: computed({ extension: "network_availability_zone" }),
};

export const networks: Resource = defineKind({
  singular: "network",
  plural: "networks",
  attributes,
  collection: (neutron) => neutron.networks,
  create: createNetwork,
  update,
  remove({ neutron }, network) {
    const ports = neutron.ports.where("network_id", network.id);
    const blocking = ports.filter((port) => !isIdleFloatingIp(neutron, port.device_id));
    if (blocking.length > 0) {
      throw conflict(
        `Unable to complete operation on network ${network.id}. There are one or more ports still in use on the ` +
          `network, id for these ports is: ${blocking.map((port) => port.id).join(",")}.`,
        "NetworkInUse",
      );
    }
    for (const floatingIp of neutron.floatingIps.where("floating_network_id", network.id))
      neutron.floatingIps.delete(floatingIp);
    for (const port of ports) removePort(neutron, port);
    for (const subnet of neutron.subnets.where("network_id", network.id)) neutron.subnets.delete(subnet);
    for (const segment of neutron.segments.where("network_id", network.id)) neutron.segments.delete(segment);
  },
  view: ({ neutron, caller }, network) => ({
    shared: neutron.rbac.allows(network, caller.projectId),
    subnets: neutron.subnets.where("network_id", network.id).map((subnet) => subnet.id),
    is_default: network["router:external"] ? network.is_default : undefined,
    availability_zones: network.availability_zone_hints,
    ipv4_address_scope: scopeOfNetwork(neutron, network.id, 4),
    ipv6_address_scope: scopeOfNetwork(neutron, network.id, 6),
    l2_adjacency: neutron.subnets.where("network_id", network.id).every((subnet) => !subnet.segment_id),
    ...providerView(neutron.segments.where("network_id", network.id)),
  }),
});

export function createNetwork(context: Context, input: CreateInput<typeof attributes>, standard: Standard): Network {
  const { neutron } = context;
  const single = pick(input, ...PROVIDER_FIELDS);
  if (input.segments?.length && Object.keys(single).length > 0) {
    throw badRequest("Segments and provider values cannot both be set.", "SegmentsSetInConjunctionWithProviders");
  }
  const plans = chooseSegments(
    neutron,
    (input.segments?.length ? input.segments : [single]).map((segment) => ({
      network_type: segment["provider:network_type"],
      physical_network: segment["provider:physical_network"],
      segmentation_id: segment["provider:segmentation_id"],
    })),
  );
  checkMtu(neutron, input.mtu, plans);
  checkZoneHints(input.availability_zone_hints);
  checkQosPolicy(context, input.qos_policy_id);

  defaultSecurityGroup(neutron, standard.project_id);
  for (const plan of plans) {
    neutron.segments.add({
      ...standardFields(standard.project_id),
      ...plan,
      name: null,
      description: null,
      network_id: standard.id,
    });
  }
  shareWithAll(neutron, standard, input);
  const byDefault = neutron.qosPolicies.where("project_id", standard.project_id).find((policy) => policy.is_default);
  return neutron.networks.add({
    ...standard,
    name: "",
    admin_state_up: true,
    status: "ACTIVE",
    shared: false,
    "router:external": false,
    is_default: false,
    port_security_enabled: true,
    dns_domain: "",
    vlan_transparent: false,
    availability_zone_hints: [],
    ...omit(input, "segments", ...PROVIDER_FIELDS),
    qos_policy_id: input.qos_policy_id ?? byDefault?.id ?? null,
    mtu: input.mtu || maxMtu(plans),
  });
}

function update(context: Context, network: Network, input: UpdateInput<typeof attributes>): Partial<Network> {
  const { neutron } = context;
  const segments = neutron.segments.where("network_id", network.id);
  const current = providerView(segments);
  if (input.segments || PROVIDER_FIELDS.some((name) => name in input && input[name] !== current[name])) {
    throw invalidInput("Plugin does not support updating provider attributes");
  }
  checkMtu(neutron, input.mtu, segments);
  checkQosPolicy(context, input.qos_policy_id);
  const ports = neutron.ports.where("network_id", network.id);
  const users = ports.map((port) => port.project_id).filter((project) => project && project !== network.project_id);
  if (input.shared === false && neutron.rbac.isPublicUsedBy(network, users)) {
    throw conflict(
      `Unable to reconfigure sharing settings for network ${network.name}. Multiple tenants are using it.`,
      "InvalidSharedSetting",
    );
  }
  if (input["router:external"] === false && ports.some((port) => port.device_owner === DEVICE_OWNER.routerGateway)) {
    throw conflict(
      `External network ${network.id} cannot be updated to be made non-external, since it has existing gateway ports.`,
      "ExternalNetworkInUse",
    );
  }
  shareWithAll(
    neutron,
    network,
    input["router:external"] === network["router:external"] ? pick(input, "shared") : input,
  );
  return omit(input, "segments", ...PROVIDER_FIELDS);
}

/** Both flags stand for RBAC policies. */
function shareWithAll(
  neutron: Neutron,
  network: Standard,
  flags: { shared?: boolean; "router:external"?: boolean },
): void {
  const { rbac } = neutron;
  rbac.setPublic("network", network, flags.shared);
  if (flags["router:external"]) rbac.setPublic("network", network, true, "access_as_external");
  if (flags["router:external"] === false)
    for (const policy of rbac.on(network, "access_as_external")) rbac.delete(policy);
}

export function checkZoneHints(hints: readonly string[] = []): void {
  const unknown = hints.find((hint) => hint !== ZONE);
  if (unknown !== undefined)
    throw notFound(`AvailabilityZone ${unknown} could not be found.`, "AvailabilityZoneNotFound");
}

function checkMtu(neutron: Neutron, mtu: number | undefined, segments: readonly SegmentPlan[]): void {
  if (mtu === undefined) return;
  if (!neutron.has("net-mtu-writable")) throw badRequest("Attribute 'mtu' not allowed in POST");
  if (mtu > maxMtu(segments)) throw invalidInput(`Requested MTU is too big, maximum is ${maxMtu(segments)}`);
}

/** One segment shows as `provider:*` fields, and several as `segments`. */
function providerView(segments: readonly Segment[]): Record<string, unknown> {
  const views = segments.map((segment) => ({
    "provider:network_type": segment.network_type,
    "provider:physical_network": segment.physical_network,
    "provider:segmentation_id": segment.segmentation_id,
  }));
  return views.length > 1 ? { segments: views } : { ...views[0] };
}

function isIdleFloatingIp(neutron: Neutron, id: string): boolean {
  return neutron.floatingIps.get(id)?.port_id === null;
}
