import { z } from "zod";
import { formatAddress, parseAddress } from "../../core/ip.ts";
import { invalidRequest, noCapacity, OxideError } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import {
  type IpVersion,
  identity,
  identityUpdate,
  ip,
  ipVersion,
  nameOrId,
  type PoolSelector,
  poolSelector,
  versionOf,
} from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { FloatingIp, Instance, InstanceIp, IpPool } from "../rows.ts";
import { addressesInUse, rangeHolds } from "../system/ip-pools.ts";
import { selectPool } from "../system/links.ts";
import { primaryIps } from "./interfaces.ts";

const MAX_EXTERNAL_IPS = 32;
/** Four instances share one address for source NAT. */
const SNAT_PORTS = 16384;
const SNAT_FIRST_PORTS = [0, 1, 2, 3].map((quarter) => quarter * SNAT_PORTS);

const floatingIpCreate = identity.extend({
  address_allocator: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("explicit"), ip }),
      z.object({ type: z.literal("auto"), pool_selector: poolSelector }),
    ])
    .default({ type: "auto", pool_selector: { type: "auto" } }),
});
const floatingIpAttach = z.object({ kind: z.literal("instance"), parent: nameOrId });
const ephemeralIpCreate = z.object({ pool_selector: poolSelector });

interface Lease {
  ip: string;
  ip_pool_id: string;
}

function isUnicast(pool: IpPool): boolean {
  return pool.pool_type === "unicast";
}

function leaseLowest(rack: Rack, pool: IpPool): Lease {
  if (!isUnicast(pool)) throw invalidRequest(`Pool "${pool.name}" is not a unicast pool`);
  const taken = addressesInUse(rack, pool);
  for (const { range } of rack.ipRanges.where("ip_pool_id", pool.id)) {
    const { version, value: first } = parseAddress(range.first);
    const last = parseAddress(range.last).value;
    for (let value = first; value <= last; value++) {
      const ip = formatAddress(version, value);
      if (!taken.has(ip)) return { ip, ip_pool_id: pool.id };
    }
  }
  throw noCapacity("No external IP addresses available");
}

function leaseExactly(rack: Rack, ip: string): Lease {
  const pool = rack.ipPools.get(rack.ipRanges.all().find((range) => rangeHolds(range, ip))?.ip_pool_id);
  if (!pool?.internal.links.has(rack.silo.id) || !isUnicast(pool)) {
    throw invalidRequest(`IP address ${ip} is not in any configured pool`);
  }
  if (addressesInUse(rack, pool).has(ip)) throw invalidRequest("Requested external IP address not available");
  return { ip, ip_pool_id: pool.id };
}

/** Gives a new instance its way out, which only IPv4 gets. Without a default pool the instance cannot be made. */
export function allocateSnat(rack: Rack, instance: Instance): void {
  if (!primaryIps(rack, instance).v4) return;
  const pool = selectPool(rack, rack.ipPools, { type: "auto", ip_version: "v4" }, isUnicast);
  const shares = rack.instanceIps
    .all()
    .flatMap(({ shown }) => (shown.kind === "snat" && shown.ip_pool_id === pool.id ? [shown] : []));
  const taken = new Set(shares.map((share) => `${share.ip} ${share.first_port}`));
  const free = shares
    .flatMap(({ ip }) => SNAT_FIRST_PORTS.map((first_port) => ({ ip, ip_pool_id: pool.id, first_port })))
    .find((share) => !taken.has(`${share.ip} ${share.first_port}`));
  const share = free ?? { ...leaseLowest(rack, pool), first_port: 0 };
  const shown = { kind: "snat" as const, ...share, last_port: share.first_port + SNAT_PORTS - 1 };
  rack.instanceIps.add({ id: rack.newId(), instance_id: instance.id, shown });
}

function ephemeralIps(rack: Rack, instance: Instance): InstanceIp[] {
  return rack.instanceIps.where("instance_id", instance.id).filter(({ shown }) => shown.kind === "ephemeral");
}

/** External addresses come and go while an instance runs, but not while it starts or stops. */
export function requireReachable(instance: Instance): void {
  const state = instance.run_state;
  if (state !== "starting" && state !== "stopping") return;
  throw new OxideError(503, "ServiceNotAvailable", `can't attach or detach in transient state ${state}`);
}

export function requireIpVersion(rack: Rack, instance: Instance, version: IpVersion): void {
  if (primaryIps(rack, instance)[version]) return;
  throw invalidRequest(`The instance's primary network interface does not have an IP${version} address`);
}

function requireRoom(rack: Rack, instance: Instance, version: IpVersion): void {
  requireReachable(instance);
  requireIpVersion(rack, instance, version);
  if (ephemeralIps(rack, instance).length + rack.floatingIps.count("instance_id", instance.id) >= MAX_EXTERNAL_IPS) {
    throw invalidRequest(`an instance may not have more than ${MAX_EXTERNAL_IPS} external IP addresses`);
  }
}

/** An instance that has one of that IP version keeps it, even if it came from another pool. */
export function attachEphemeralIp(rack: Rack, instance: Instance, selector: PoolSelector): InstanceIp {
  const pool = selectPool(rack, rack.ipPools, selector, isUnicast);
  requireReachable(instance);
  const held = ephemeralIps(rack, instance).find(({ shown }) => versionOf(shown.ip) === pool.ip_version);
  if (held) return held;
  requireRoom(rack, instance, pool.ip_version);
  const shown = { kind: "ephemeral" as const, ...leaseLowest(rack, pool) };
  return rack.instanceIps.add({ id: rack.newId(), instance_id: instance.id, shown });
}

export function attachFloatingIp(rack: Rack, instance: Instance, floatingIp: FloatingIp): FloatingIp {
  if (floatingIp.project_id !== instance.project_id) {
    throw invalidRequest("floating IP must be in the same project as the instance");
  }
  if (floatingIp.instance_id === instance.id) return floatingIp;
  if (floatingIp.instance_id !== null) {
    throw invalidRequest("floating IP cannot be attached to one instance while still attached to another");
  }
  requireRoom(rack, instance, versionOf(floatingIp.ip));
  return rack.floatingIps.modify(floatingIp, {}, { instance_id: instance.id });
}

export function serveExternalIps(api: Router, rack: Rack): void {
  const { floatingIps, instances, instanceIps, projects } = rack;

  floatingIps.serveReads(api, "floating-ips");
  api.post("floating-ips", 201, (call) => {
    const project_id = projects.selected(call).id;
    const { address_allocator: allocator, ...fields } = call.body(floatingIpCreate);
    const lease =
      allocator.type === "explicit"
        ? leaseExactly(rack, allocator.ip)
        : leaseLowest(rack, selectPool(rack, rack.ipPools, allocator.pool_selector, isUnicast));
    return floatingIps.create({ ...fields, ...lease, project_id, instance_id: null });
  });
  api.put("floating-ips/:id", (call) => floatingIps.modify(floatingIps.at(call), call.body(identityUpdate)));
  api.delete("floating-ips/:id", (call) => {
    const floatingIp = floatingIps.at(call);
    if (floatingIp.instance_id) throw invalidRequest("Floating IP cannot be deleted while attached to an instance");
    floatingIps.delete(floatingIp);
  });
  api.post("floating-ips/:id/attach", 202, (call) => {
    const floatingIp = floatingIps.at(call);
    return attachFloatingIp(
      rack,
      instances.find(call.body(floatingIpAttach).parent, floatingIp.project_id),
      floatingIp,
    );
  });
  api.post("floating-ips/:id/detach", 202, (call) => {
    const floatingIp = floatingIps.at(call);
    if (floatingIp.instance_id === null) return floatingIp;
    requireReachable(instances.byId(floatingIp.instance_id));
    return floatingIps.modify(floatingIp, {}, { instance_id: null });
  });

  api.get("instances/:id/external-ips", (call) => {
    const { id } = instances.at(call);
    const own = instanceIps.where("instance_id", id).map(({ shown }) => shown);
    const floating = floatingIps.where("instance_id", id).map((floatingIp) => ({ kind: "floating", ...floatingIp }));
    return { items: [...own, ...floating], next_page: null };
  });
  api.post("instances/:id/external-ips/ephemeral", 202, (call) => {
    return attachEphemeralIp(rack, instances.at(call), call.body(ephemeralIpCreate).pool_selector).shown;
  });
  api.delete("instances/:id/external-ips/ephemeral", (call) => {
    const instance = instances.at(call);
    const version = call.query("ip_version", ipVersion);
    const [held, other] = ephemeralIps(rack, instance).filter(
      ({ shown }) => !version || versionOf(shown.ip) === version,
    );
    if (other) throw invalidRequest("instance has two ephemeral IPs; specify ip_version to select which to detach");
    if (!held) throw invalidRequest("instance does not have an ephemeral IP attached");
    requireReachable(instance);
    instanceIps.delete(held);
  });
}
