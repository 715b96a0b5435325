import { pick } from "../../../core/json.ts";
import { accepted, type Call, type Reply } from "../../api/call.ts";
import { badRequest, conflict } from "../../api/errors.ts";
import { boolean, nullable, object, string, unwrap, uuid } from "../../api/schema.ts";
import { imageMetadataOf } from "../../volume/volume-create.ts";
import type { Server } from "../model.ts";
import * as field from "../schemas.ts";
import type { Nova } from "../state.ts";
import { rootVolume } from "./block-devices.ts";
import { checkKeyName, newPassword } from "./boot.ts";
import { checkFit, findImage } from "./boot-disks.ts";
import { personality } from "./boot-request.ts";
import { checkMetadataQuota } from "./metadata.ts";
import { requireIdle, startTask } from "./tasks.ts";
import { changedView } from "./view.ts";

export function rebuild(nova: Nova, call: Call, server: Server): Reply {
  const { version, caller } = call;
  const shape = {
    ...field.commonFields,
    imageRef: uuid,
    adminPass: string({ max: Infinity }),
    metadata: field.metadata,
    preserve_ephemeral: boolean,
    ...version.before("2.57", { personality }),
    ...version.since("2.19", { description: field.description }),
    ...version.since("2.54", { key_name: nullable(field.name) }),
    ...version.since("2.57", { user_data: nullable(field.userData) }),
    ...version.since("2.90", { hostname: field.hostname(version.atLeast("2.94")) }),
  };
  const input = unwrap(call.body, "rebuild", object(shape, "imageRef"));
  requireIdle(server, "rebuild", ["active", "stopped", "error"]);
  if (!server.launchedAt) throw conflict(`Cannot 'rebuild' instance ${server.id} while it is in launched_at None`);
  if (!nova.glance.visible(input.imageRef, caller)) throw badRequest("Cannot find image for rebuild");
  const image = findImage(nova, caller, input.imageRef);
  const root = rootVolume(nova, server);
  if (!root) checkFit(image, server.flavor);
  if (root && !version.atLeast("2.93") && root.imageMetadata?.image_id !== image.id) {
    throw badRequest(
      `Image ${image.id} is unacceptable: Unable to rebuild with a different image for a volume-backed server.`,
    );
  }
  checkKeyName(nova, { ...caller, userId: server.userId }, input.key_name);
  checkMetadataQuota(nova, server.projectId, input.metadata);

  nova.change(server, {
    ...pick(input, "name", "description", "hostname", "metadata", "accessIPv4", "accessIPv6"),
    diskConfig: input["OS-DCF:diskConfig"],
    keyName: input.key_name,
    userData: input.user_data,
    image: root ? null : image,
  });
  function finish(): Partial<Server> {
    if (root) nova.cinder.change(root, { imageMetadata: imageMetadataOf(image) });
    return { vmState: server.vmState === "stopped" ? "stopped" : "active" };
  }
  startTask(nova, call, server, { action: "rebuild", steps: [{ taskState: "rebuilding", run: finish }] });
  return accepted({
    server: {
      ...changedView(nova, call, server),
      ...version.since("2.54", { key_name: server.keyName }),
      ...version.since("2.57", { user_data: server.userData }),
      adminPass: input.adminPass ?? newPassword(),
    },
  });
}
