import type { Call, Cloud, Kind } from "../client/index.ts";

export interface Volume {
  readonly id: string;
  readonly name?: string | null;
  readonly status: string;
  readonly size?: number;
  readonly availability_zone?: string;
  readonly bootable?: string;
  readonly multiattach?: boolean;
  readonly volume_type?: string | null;
  readonly metadata?: Readonly<Record<string, string>>;
  readonly volume_image_metadata?: { readonly image_id?: string };
  readonly attachments?: readonly Attachment[];
}

export interface Attachment {
  /** The volume's id, not the attachment's. */
  readonly id?: string;
  readonly attachment_id?: string;
  /** Null where the volume is attached to a host rather than to a server. */
  readonly server_id?: string | null;
  /** Shown only to administrators. */
  readonly host_name?: string | null;
  readonly device?: string | null;
}

export const volumes: Kind<Volume> = {
  service: "block-storage",
  noun: "volume",
  path: ["volumes"],
  listPath: ["volumes", "detail"],
  singular: "volume",
  plural: "volumes",
  proof: {
    by: "marker",
    field: "description",
    blank: null,
    filter: ({ name }) => ({ name: name ? String(name).trim() : null }),
  },
  listed: {},
};

export interface VolumeType {
  readonly id: string;
  readonly name?: string;
  readonly is_public?: boolean;
}

export const volumeTypes: Kind<VolumeType> = {
  service: "block-storage",
  noun: "volume type",
  path: ["types"],
  singular: "volume_type",
  plural: "volume_types",
};

export const qosSpecs: Kind<{ readonly id: string; readonly name?: string }> = {
  service: "block-storage",
  noun: "set of QoS specs",
  path: ["qos-specs"],
  singular: "qos_specs",
  plural: "qos_specs",
};

/** The volume types that have the QoS specs. */
export function qosAssociations(qosId: string): Kind<{ readonly id: string; readonly name?: string }> {
  const path = [...qosSpecs.path, qosId, "associations"];
  return { service: "block-storage", noun: "QoS association", path, plural: "qos_associations" };
}

export interface Snapshot {
  readonly id: string;
  readonly volume_id?: string;
  readonly created_at?: string;
}

export const snapshots: Kind<Snapshot> = {
  service: "block-storage",
  noun: "snapshot",
  path: ["snapshots"],
  singular: "snapshot",
  plural: "snapshots",
};

export function decodeAttachments({
  attachments,
}: Volume): { id?: string; instance_id?: string | null; device?: string | null }[] | undefined {
  return attachments?.map(({ id, server_id, device }) => ({ id, instance_id: server_id, device }));
}

/** Whether Cinder, or Nova, is in the middle of something with the volume. */
export function isBusy({ status }: Volume): boolean {
  const isUnderWay = status.endsWith("ing") || ["reserved", "backing-up", "restoring-backup"].includes(status);
  return isUnderWay && !status.startsWith("error");
}

/** Waits until the volume is not busy, and fails with Cinder's reason if that is because of an error.
 * `status` is the one that it is expected to pass through. */
export async function awaitVolume(cloud: Cloud, id: string, what: string, status?: string): Promise<Volume> {
  const probe = async (): Promise<Volume | undefined> => {
    const now = await cloud.get(volumes, id);
    return isBusy(now) ? undefined : now;
  };
  const busy = status ? { kind: volumes, id, query: { status } } : undefined;
  const volume = await cloud.waitFor(`volume ${id} to be ${what}`, probe, busy);
  if (volume.status.startsWith("error")) throw await volumeFailure(cloud, volume, what);
  return volume;
}

/** Cinder keeps the reasons for failures apart from the volume, in messages. */
export async function volumeFailure(cloud: Cloud, { id, status }: Volume, what: string): Promise<Error> {
  const reply = await cloud
    .call<{ messages?: { user_message?: string; resource_uuid?: string }[] }>("block-storage", {
      method: "GET",
      path: ["messages"],
      query: { resource_uuid: id, sort: "created_at:desc", limit: 1 },
      needs: [{ microversion: "3.5", feature: "messages" }],
    })
    .catch(() => undefined);
  const reason = reply?.messages?.find((message) => message.resource_uuid === id)?.user_message;
  return new Error(`Volume ${id} was not ${what}; its status is ${status}. ${reason ?? "Cinder gives no reason."}`);
}

/** `options` must say what becomes of the action if its reply is lost. */
export function actOnVolume<T = undefined>(
  cloud: Cloud,
  id: string,
  body: object,
  options: Pick<Call, "needs"> & ({ repeatable: true } | Required<Pick<Call, "tookEffect">>),
): Promise<T> {
  return cloud.call<T>("block-storage", { method: "POST", path: [...volumes.path, id, "action"], body, ...options });
}

export async function extendVolume(cloud: Cloud, volume: Volume, size: number): Promise<void> {
  const needs = volume.status === "in-use" ? [{ microversion: "3.42", feature: "growing an attached volume" }] : [];
  async function tookEffect(looking: Cloud): Promise<boolean> {
    const now = await looking.get(volumes, volume.id);
    return now.status.endsWith("extending") || (now.size ?? 0) >= size;
  }
  await actOnVolume(cloud, volume.id, { "os-extend": { new_size: size } }, { needs, tookEffect });
  const extended = await awaitVolume(cloud, volume.id, "extended");
  if (extended.size !== undefined && extended.size < size) throw await volumeFailure(cloud, extended, "extended");
}
