import { lingering } from "../../../http/wait.ts";
import {
  bool,
  type Creation,
  type Field,
  list,
  map,
  type ResourceDefinition,
  string,
  toWire,
  type Values,
} from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { ApiError, type ApiFailure, type Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal, unlessGone } from "../errors.ts";
import { asStrings } from "../metadata.ts";
import { type Attachment, actOnVolume, type Volume, volumes } from "./api.ts";

/** Cinder keeps little of what it is told about a host, and shows that only to administrators. */
function told<T>(field: Field<T>): Field<T> {
  return field.optional().replaces().unreadable();
}

const connector = {
  host_name: string("The host's name.").required().replaces().unreadable().wire("host").check(isNotEmpty),
  ip_address: told(string("The host's address.")).wire("ip"),
  initiator: told(string("The host's iSCSI name.")),
  multipath: told(bool("Whether the host connects over several paths.")),
  os_type: told(string("The host's operating system, such as `linux2`.")),
  platform: told(string("The host's architecture, such as `x86_64`.")),
  wwnn: told(string("The host's Fibre Channel node name.")).wire("wwnns"),
  wwpn: told(list(string(), "The host's Fibre Channel port names.")).wire("wwpns"),
};

const schema = {
  volume_id: string("The volume.").required().replaces(),
  ...connector,
  device: told(string("The device's path on the host, for Cinder's records.")),
  attach_mode: told(string("Whether the host may write. `rw` unless set."))
    .oneOf("rw", "ro")
    .comparedAs((mode) => (mode === "rw" ? "" : mode)),
  attachment_id: string("The attachment's id in Cinder.").computed(),
  driver_volume_type: string("How to connect, such as `iscsi`.").computed(),
  data: map(string(), "What the host needs to connect, credentials included.").computed().sensitive(),
  mount_point_base: string("Where to mount a share, for back ends that use one.").computed(),
};
type Schema = typeof schema;

interface Connection {
  readonly driver_volume_type?: string;
  readonly mount_point_base?: string;
  readonly data?: Readonly<Record<string, unknown>>;
}

/** Cinder requires a device's path, and uses this one itself where it knows none. */
const NO_DEVICE = "na";
/** How long to wait for a volume that is being attached or released, perhaps by the same apply. */
const RESERVE_PATIENCE_MS = 30_000;
/** How long recording or undoing an attachment may go on after Ctrl-C or a timeout. */
const TIDYING_MS = 10_000;

type Parts = "type" | "description" | "schema" | "create" | "read" | "delete";

export const hostAttachDefinition: Pick<ResourceDefinition<Cloud, Schema>, Parts> = {
  type: "openstack_blockstorage_volume_attach_v3",
  description:
    "Exports a volume to a host that Nova does not manage, which must then connect by itself. " +
    "For a server, use `openstack_compute_volume_attach_v2`.",
  schema,

  create: (cloud, creation) => inTurn(creation.values.volume_id, () => attach(cloud, creation)),

  async read(cloud, { state, imported }) {
    const attachment = await findAttachment(cloud, state.id);
    if (imported && attachment?.server_id) {
      throw new Error(`It is server ${attachment.server_id}'s. Import it as an openstack_compute_volume_attach_v2.`);
    }
    return attachment ? parseId(state.id) : null;
  },

  async delete(cloud, { state, warn }) {
    if (!(await findAttachment(cloud, state.id))) return;
    // Given no host, some back ends cut off every host.
    if (!state.host_name)
      throw new Error("State does not say which host to disconnect. Apply its configuration first.");
    const { volume_id, attachment_id } = parseId(state.id);
    const isDisconnected = await disconnect(cloud, volume_id, state).then(
      () => true,
      (error: unknown) => {
        if (isRefusal(error, 409) && error.reason.includes("ConflictNovaUsingAttachment")) return false;
        throw error;
      },
    );
    if (isDisconnected) {
      const tookEffect = async (looking: Cloud): Promise<boolean> => !(await findAttachment(looking, state.id));
      await actOnVolume(cloud, volume_id, { "os-detach": { attachment_id } }, { tookEffect });
    } else {
      // os-detach would end the export that the volume's other hosts use.
      const needs = [{ microversion: "3.27", feature: "detaching one of several hosts" }];
      await cloud
        .call("block-storage", { method: "DELETE", path: ["attachments", attachment_id], needs })
        .catch(unlessGone);
      warn(
        "The host may still reach the volume",
        `Cinder does not disconnect ${state.host_name} while volume ${volume_id} has other attachments. ` +
          "Only the record of this one was removed.",
      );
    }
    await cloud.waitFor(`volume ${volume_id} to be detached`, async () =>
      (await findAttachment(cloud, state.id)) ? undefined : true,
    );
  },
};

export const hostAttach: OpenStackResource = openstackResource({
  ...hostAttachDefinition,
  movedFrom: { openstack_blockstorage_volume_attach_v2: (state) => state },
});

const lastInTurn = new Map<string, Promise<unknown>>();

/** Cinder does not say which attachment it made. Ours is the new one, so a volume gets one at a time. */
function inTurn(volumeId: string, work: () => Promise<void>): Promise<void> {
  const turn = (lastInTurn.get(volumeId) ?? Promise.resolve()).then(work, work);
  lastInTurn.set(volumeId, turn);
  return turn;
}

async function attach(cloud: Cloud, { values, signal, save }: Creation<Schema>): Promise<void> {
  const { volume_id, host_name } = values;
  const volume = await cloud.get(volumes, volume_id);
  const before = hostAttachments(volume);
  const twin = before.find((attachment) => attachment.host_name === host_name);
  if (twin) throw collision("This attachment", `${volume_id}/${twin.attachment_id}`);

  // Cinder's reply names no attachment, so even after Ctrl-C it has to be looked for.
  const tidying = cloud.under(lingering(signal, TIDYING_MS));
  async function saveNewAttachment(looking: Cloud): Promise<boolean> {
    const added = hostAttachments(await looking.get(volumes, volume_id)).filter(
      ({ attachment_id }) => !before.some((old) => old.attachment_id === attachment_id),
    );
    const ids = added.map(({ attachment_id }) => `${volume_id}/${attachment_id}`);
    if (ids.length > 1) throw new Error(`Several attachments appeared at once. Import this one: ${ids.join(", ")}.`);
    save({ id: ids[0] });
    return ids.length === 1;
  }

  await reserve(cloud, volume);
  try {
    const { connection_info } = await actOnVolume<{ connection_info?: Connection }>(
      cloud,
      volume_id,
      { "os-initialize_connection": { connector: encodeConnector(values) } },
      { repeatable: true },
    );
    const { driver_volume_type, mount_point_base, data } = connection_info ?? {};
    save({ driver_volume_type, mount_point_base, data: asStrings(data ?? {}) });
    const request = { host_name, mountpoint: values.device || NO_DEVICE, mode: values.attach_mode || "rw" };
    await actOnVolume(cloud, volume_id, { "os-attach": request }, { tookEffect: saveNewAttachment });
  } catch (error) {
    try {
      if (!(await saveNewAttachment(tidying))) await release(tidying, values, before.length === 0);
    } catch (cause) {
      const leftover = `Volume ${volume_id} may be left in status attaching: ${(cause as Error).message}`;
      throw new Error(`${(error as Error).message}\n\n${leftover}`);
    }
    const hasReason = error instanceof ApiError && error.status !== 500;
    throw hasReason ? error : withTwinAdvice((error as Error).message, volume_id, before);
  }
  if (!(await saveNewAttachment(tidying))) throw withTwinAdvice("Cinder made no attachment.", volume_id, before);
}

/** A reservation has no owner. After a lost reply it counts as ours only if there was none just before the request. */
async function reserve(cloud: Cloud, volume: Volume): Promise<void> {
  const isReserved = async (looking: Cloud): Promise<boolean> =>
    (await looking.get(volumes, volume.id)).status === "attaching";
  let tries = 0;
  async function attempt(): Promise<void> {
    const wasReserved = tries++ === 0 ? volume.status === "attaching" : await isReserved(cloud);
    const tookEffect = async (looking: Cloud): Promise<boolean> => !wasReserved && isReserved(looking);
    await actOnVolume(cloud, volume.id, { "os-reserve": {} }, { tookEffect });
  }
  await cloud.whileBusy(attempt, isHeld, RESERVE_PATIENCE_MS);
}

/** For a host that is attached already, Cinder does nothing or fails without a reason, depending on its release. */
function withTwinAdvice(message: string, volumeId: string, attachments: readonly Attachment[]): Error {
  const ids = attachments.map(({ attachment_id }) => `${volumeId}/${attachment_id}`);
  const advice = ids.length > 0 ? `\n\nIf the host is attached already, import that: ${ids.join(" or ")}.` : "";
  return new Error(message + advice);
}

/** Undoes a failed attempt. Where the volume has other hosts, the export may be one that is in use. */
async function release(cloud: Cloud, values: Values<Schema>, isOnlyHost: boolean): Promise<void> {
  try {
    if (isOnlyHost) await disconnect(cloud, values.volume_id, values);
  } finally {
    await actOnVolume(cloud, values.volume_id, { "os-unreserve": {} }, { repeatable: true });
  }
}

function disconnect(cloud: Cloud, volumeId: string, host: Values<typeof connector>): Promise<void> {
  const action = { "os-terminate_connection": { connector: encodeConnector(host) } };
  return actOnVolume(cloud, volumeId, action, { repeatable: true });
}

function encodeConnector(host: Values<typeof connector>): object {
  return { ...toWire(connector, host), ...(host.wwnn && { wwnns: [host.wwnn] }) };
}

function isHeld({ status, reason }: ApiFailure): boolean {
  return status === 400 && /to reserve, but the status is (\w+ing|reserved)/.test(reason);
}

function hostAttachments({ attachments = [] }: Volume): Attachment[] {
  return attachments.filter(({ server_id }) => !server_id);
}

async function findAttachment(cloud: Cloud, id: string): Promise<Attachment | undefined> {
  const { volume_id, attachment_id } = parseId(id);
  const volume = await cloud.find(volumes, volume_id);
  if (volume && !volume.attachments) throw new Error(`Cinder does not show the attachments of volume ${volume_id}.`);
  return volume?.attachments?.find((attachment) => attachment.attachment_id === attachment_id);
}

function parseId(id: string): { volume_id: string; attachment_id: string } {
  const [volume_id, attachment_id, ...rest] = id.split("/");
  if (!volume_id || !attachment_id || rest.length > 0) {
    throw new Error(`The id must have the form VOLUME_ID/ATTACHMENT_ID; it is ${JSON.stringify(id)}.`);
  }
  return { volume_id, attachment_id };
}
