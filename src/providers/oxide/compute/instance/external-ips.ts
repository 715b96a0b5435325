import { list, object, pair, string } from "../../../../sdk/index.ts";
import { completed, type Rack, relisted } from "../../client/index.ts";
import { type OxideDataSource, oxideDataSource } from "../../declare.ts";
import { idOf } from "../../fields.ts";
import { versionOf } from "../../networks.ts";
import { floatingIps } from "../../project/api.ts";
import { detachFrom } from "../../project/detach.ts";
import { type ExternalIp, instances } from "../api.ts";
import { normalIds, without } from "./ids.ts";
import type { EphemeralIp, ExternalIps } from "./schema.ts";

/** An instance's external IPs. That the list lacks one of the `expected` ones is not taken on trust. */
export async function externalIpsOf(
  rack: Rack,
  instanceId: string,
  expected: ExternalIps | null,
): Promise<ExternalIp[]> {
  const listed = await relisted(
    rack,
    (from) => listExternalIps(from, instanceId),
    (found) => ephemeralOf(found).length >= (expected?.ephemeral?.length ?? 0),
  );
  return completed<ExternalIp>(
    listed,
    floatingIds(expected),
    ({ id }) => id,
    async (id) => {
      const found = await rack.find(floatingIps, id);
      return found?.instance_id === instanceId ? { kind: "floating", id, ip: found.ip } : undefined;
    },
  );
}

/** This list has no pages, and takes no `limit`. */
async function listExternalIps(rack: Rack, instanceId: string): Promise<ExternalIp[]> {
  const path = [...instances.path, instanceId, "external-ips"];
  const items = (await rack.call<{ items?: ExternalIp[] } | undefined>({ method: "GET", path }))?.items;
  if (!Array.isArray(items)) throw new Error("The reply holds no list of external IPs.");
  return items;
}

export function floatingIds(ips: ExternalIps | null): string[] {
  return normalIds(ips?.floating?.map(({ id }) => id));
}

function attachedFloatingIds(found: readonly ExternalIp[]): string[] {
  return normalIds(found.filter(({ kind }) => kind === "floating").map(({ id }) => id));
}

function ephemeralOf(found: readonly ExternalIp[]): EphemeralIp[] {
  return found
    .filter(({ kind }) => kind === "ephemeral")
    .map(({ ip, ip_pool_id }) => ({ pool_id: ip_pool_id ?? null, ip_version: versionOf(ip) }));
}

function selectorOf({ pool_id, ip_version }: EphemeralIp): object {
  return { pool_selector: pool_id ? { type: "explicit", pool: pool_id } : { type: "auto", ip_version } };
}

/** The external IPs of a create request. */
export function externalIpsBody(wanted: ExternalIps | null): object[] {
  return [
    ...(wanted?.ephemeral ?? []).map((ip) => ({ type: "ephemeral", ...selectorOf(ip) })),
    ...floatingIds(wanted).map((floating_ip) => ({ type: "floating", floating_ip })),
  ];
}

/** A floating IP that state does not list may be another resource's to attach, so only an import reports it. */
export function reportExternalIps(
  state: ExternalIps | null,
  found: ExternalIp[],
  imported: boolean,
): ExternalIps | null {
  const ephemeral = ephemeralOf(found);
  const floating = attachedFloatingIds(found)
    .filter((id) => imported || floatingIds(state).includes(id))
    .map((id) => ({ id }));
  if (!state && ephemeral.length + floating.length === 0) return null;
  return { ephemeral, floating: floating.length > 0 || state?.floating ? floating : null };
}

export interface IpChanges {
  readonly attach: { readonly ephemeral: EphemeralIp[]; readonly floating: string[] };
  readonly detach: { readonly ephemeral: EphemeralIp[]; readonly floating: string[] };
}

/** Only what the plan saw is detached. */
export function ipChanges(found: ExternalIp[], prior: ExternalIps | null, wanted: ExternalIps | null): IpChanges {
  const fits = ({ pool_id, ip_version }: EphemeralIp, held: EphemeralIp): boolean =>
    (!pool_id || pool_id.toLowerCase() === held.pool_id) && (!ip_version || ip_version === held.ip_version);
  const held = ephemeralOf(found);
  const asked = wanted?.ephemeral ?? [];
  const partners = pair(asked, held, fits);
  const attached = attachedFloatingIds(found);
  return {
    attach: {
      ephemeral: asked.filter((_, index) => partners[index] === undefined),
      floating: without(floatingIds(wanted), attached),
    },
    detach: {
      ephemeral: held.filter(
        (ip, index) => !partners.includes(index) && prior?.ephemeral?.some((was) => fits(was, ip)),
      ),
      floating: without(floatingIds(prior), floatingIds(wanted)).filter((id) => attached.includes(id)),
    },
  };
}

export async function detachIps(rack: Rack, instanceId: string, { detach }: IpChanges): Promise<void> {
  for (const { ip_version } of detach.ephemeral) {
    const isHeld = (found: readonly ExternalIp[]): boolean =>
      ephemeralOf(found).some((ip) => ip.ip_version === ip_version);
    await rack.change(
      { method: "DELETE", path: ephemeralPath(instanceId), query: { ip_version: ip_version ?? undefined } },
      async (looking) => !isHeld(await relisted(looking, (from) => listExternalIps(from, instanceId), isHeld)),
    );
  }
  for (const id of detach.floating) await detachFrom(rack, floatingIps, id, instanceId);
}

export async function attachIps(rack: Rack, instanceId: string, { attach }: IpChanges): Promise<void> {
  for (const ip of attach.ephemeral) {
    // An instance has at most one of each IP version, and the rack answers a second request with that one.
    await rack.call({ method: "POST", path: ephemeralPath(instanceId), body: selectorOf(ip), repeatable: true });
  }
  for (const id of attach.floating) {
    const body = { kind: "instance", parent: instanceId };
    await rack.call({ method: "POST", path: [...floatingIps.path, id, "attach"], body, repeatable: true });
  }
}

function ephemeralPath(instanceId: string): string[] {
  return [...instances.path, instanceId, "external-ips", "ephemeral"];
}

export const externalIpsLookup: OxideDataSource = oxideDataSource({
  type: "oxide_instance_external_ips",
  description: "Lists the addresses that an instance has outside its VPC.",
  schema: {
    instance_id: idOf("The instance.").required(),
    id: string("The instance's id.").computed(),
    external_ips: list(
      object({
        ip: string("The address.").computed(),
        kind: string(
          "`ephemeral`, `floating`, or `snat` for a shared address that serves outbound traffic only.",
        ).computed(),
      }),
      "Its addresses, in the rack's order.",
    ).computed(),
  },
  async read(rack, { config }) {
    const found = await relisted(
      rack,
      (from) => listExternalIps(from, config.instance_id),
      ({ length }) => length > 0,
    );
    return { id: config.instance_id, external_ips: found.map(({ ip, kind }) => ({ ip, kind })) };
  },
});
