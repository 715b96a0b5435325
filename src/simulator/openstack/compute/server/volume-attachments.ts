import { accepted, type Call, ok, type Reply, type Routes, requireAdmin } from "../../api/call.ts";
import { badRequest, fail, notFound, unsupported } from "../../api/errors.ts";
import { anything, boolean, nullable, object, unwrap, uuid } from "../../api/schema.ts";
import { invalidVolume } from "../../volume/state.ts";
import type { BlockDevice, Server, VmState } from "../model.ts";
import { devicePath, tag } from "../schemas.ts";
import type { Nova } from "../state.ts";
import { addBlockDevice, checkUsable, removeBlockDevice, setState, stateOf } from "./block-devices.ts";
import { inBackground, requireIdle } from "./tasks.ts";

/** The routes under a server's `/os-volume_attachments`. */
export function volumeAttachmentRoutes(nova: Nova): Routes {
  const { cinder, blockDevices } = nova;

  function find(call: Call): BlockDevice {
    const [server, volumeId] = [nova.findServer(call), call.param("volume")];
    const device = blockDevices.where("server", server).find(({ volume }) => volume.id === volumeId);
    return device ?? fail(notFound(`Instance ${server.id} is not attached to volume ${volumeId}`));
  }

  function attach(call: Call): Reply {
    const { version, caller } = call;
    const server = nova.findServer(call);
    const shape = {
      volumeId: uuid,
      device: nullable(devicePath),
      ...version.since("2.49", { tag }),
      ...version.since("2.79", { delete_on_termination: boolean }),
    };
    const input = unwrap(call.body, "volumeAttachment", object(shape, "volumeId"));
    requireAttachable(call, server, "attach_volume");
    const volume = cinder.findVolume(input.volumeId, caller);
    if (volume.attachments.some(({ serverId }) => serverId === server.id)) {
      throw invalidVolume(`volume ${volume.id} is already attached to instances: ${server.id}`);
    }
    checkUsable(call, volume);
    const placement = {
      tag: input.tag ?? null,
      isRoot: false,
      deleteOnTermination: input.delete_on_termination ?? false,
    };
    const device = addBlockDevice(nova, server, volume, placement);
    inBackground(nova, call, server, "attach_volume", () => {
      setState(nova, device, "attaching");
      nova.region.clock.later(() => setState(nova, device, "attached"));
      return undefined;
    });
    return ok({ volumeAttachment: { id: volume.id, ...commonView(call, device) } });
  }

  function update(call: Call): Reply {
    const extras = {
      delete_on_termination: boolean,
      id: anything,
      serverId: anything,
      device: anything,
      tag: anything,
    };
    const input = unwrap(
      call.body,
      "volumeAttachment",
      object({ volumeId: uuid, ...call.version.since("2.85", extras) }, "volumeId"),
    );
    const device = find(call);
    if (input.volumeId !== device.volume.id || !call.version.atLeast("2.85")) {
      requireAdmin(call.caller, "os_compute_api:os-volumes-attachments:swap");
      throw unsupported("swapping volumes");
    }
    const current = { id: device.volume.id, serverId: device.server.id, device: device.device, tag: device.tag };
    for (const key of ["id", "serverId", "device", "tag"] as const) {
      if (key in input && input[key] !== current[key]) throw badRequest(`The ${key} property cannot be changed`);
    }
    blockDevices.update(device, { deleteOnTermination: input.delete_on_termination });
    return accepted();
  }

  function detach(call: Call): Reply {
    const server = nova.findServer(call);
    const volume = cinder.findVolume(call.param("volume"), call.caller);
    const device = find(call);
    if (device.isRoot) throw badRequest("Cannot detach a root device volume");
    requireAttachable(call, server, "detach_volume");
    if (volume.status !== "in-use" || stateOf(device) !== "attached") {
      throw invalidVolume(
        "Unable to detach volume. Volume status must be 'in-use' and attach_status must be 'attached' to detach.",
      );
    }
    setState(nova, device, "detaching");
    inBackground(nova, call, server, "detach_volume", () => void removeBlockDevice(nova, device));
    return accepted();
  }

  return {
    "GET ": (call) =>
      ok({
        volumeAttachments: blockDevices.where("server", nova.findServer(call)).map((device) => view(call, device)),
      }),
    "POST ": attach,
    "GET /:volume": (call) => ok({ volumeAttachment: view(call, find(call)) }),
    "PUT /:volume": update,
    "DELETE /:volume": detach,
  };
}

function requireAttachable({ version }: Call, server: Server, verb: string): void {
  const shelved: VmState[] = version.atLeast("2.20") ? ["shelved", "shelved_offloaded"] : [];
  requireIdle(server, verb, ["active", "paused", "stopped", "resized", ...shelved]);
}

function commonView({ version }: Call, device: BlockDevice): object {
  return {
    volumeId: device.volume.id,
    serverId: device.server.id,
    device: device.device,
    ...version.since("2.70", { tag: device.tag }),
    ...version.since("2.79", { delete_on_termination: device.deleteOnTermination }),
  };
}

function view(call: Call, device: BlockDevice): object {
  return {
    ...commonView(call, device),
    ...call.version.before("2.89", { id: device.volume.id }),
    ...call.version.since("2.89", { attachment_id: device.id, bdm_uuid: device.uuid }),
  };
}
