import { omit } from "../../core/json.ts";
import { type Actions, runAction } from "../api/actions.ts";
import { accepted, type Call, ok, type Reply, type Routes, since, under } from "../api/call.ts";
import { badRequest, forbidden, notFound } from "../api/errors.ts";
import { boolean, integer, openObject } from "../api/schema.ts";
import { fixedUuid, isTrue } from "../api/values.ts";
import { accessActions } from "./access.ts";
import { checkPublic, createShare, LARGEST_SHARE, leaveMessage, metadata, NO_ROOM } from "./share-create.ts";
import { findOwn, type Manila, type Share } from "./state.ts";
import { bodyOf, invalidInput, listed, text } from "./wire.ts";

/** An update ignores `name` and `description`. */
const updateSchema = openObject({ display_name: text, display_description: text, is_public: boolean });
const resizeSchema = openObject({ new_size: integer() }, "new_size");
const OTHER_ACTIONS = ["revert", "soft_delete", "restore", "reset_status", "force_delete", "unmanage"];

export function shareRoutes(manila: Manila): Routes {
  const { shares, snapshots, rules, region } = manila;
  const own = ({ param, caller }: Call): Share => findOwn(shares, param("id"), caller);
  const visible = ({ param, caller }: Call): Share => manila.visibleShare(param("id"), caller);
  const actions: Actions<Share> = { extend, shrink, ...accessActions(manila) };

  function list(call: Call): Reply {
    const { query, version } = call;
    const path = version.atLeast("2.35") ? query.get("export_location_path") : null;
    const filters = ["name", "status", "snapshot_id", "share_network_id"];
    const found = listed(call, {
      rows: shares.all().filter(({ paths }) => path === null || paths.includes(path)),
      filters: version.atLeast("2.36") ? [...filters, "description"] : filters,
      view: (share) => view(call, share),
      isShared: (share) => share.is_public && isTrue(query.get("is_public")),
    });
    return ok({ shares: found });
  }

  function update(call: Call): Reply {
    const { display_name, display_description, is_public } = bodyOf(call, "share", updateSchema);
    const share = own(call);
    checkPublic(call, is_public);
    shares.update(share, { name: display_name, description: display_description, is_public });
    return ok({ share: view(call, share) });
  }

  function remove(call: Call): Reply {
    const share = own(call);
    if (share.status !== "available" && share.status !== "error") {
      throw forbidden("Invalid share: Share status must be one of ('available', 'error', 'inactive').");
    }
    const count = snapshots.count("share", share);
    if (count > 0) throw forbidden(`Invalid share: Share still has ${count} dependent snapshots.`);
    shares.update(share, { status: "deleting" });
    region.clock.later(() => {
      for (const rule of rules.where("share_id", share.id)) rules.delete(rule);
      shares.delete(share);
    });
    return accepted();
  }

  function extend(call: Call, share: Share): Reply {
    const { new_size } = bodyOf(call, "extend", resizeSchema);
    if (new_size <= share.size && share.status === "available") {
      throw invalidInput(
        `New size for extend must be greater than current size. (current: ${share.size}, extended: ${new_size})`,
      );
    }
    return resize(share, "extend", new_size);
  }

  function shrink(call: Call, share: Share): Reply {
    const { new_size } = bodyOf(call, "shrink", resizeSchema);
    if ((new_size >= share.size || new_size === 0) && share.status === "available") {
      throw invalidInput(
        "New size for shrink must be less than current size and greater than 0 " +
          `(current: ${share.size}, new: ${new_size})`,
      );
    }
    return resize(share, "shrink", new_size);
  }

  function resize(share: Share, verb: string, size: number): Reply {
    if (share.status !== "available") {
      throw badRequest(
        `Invalid share: Share ${share.id} status must be 'available' to ${verb}, but current status is: ${share.status}.`,
      );
    }
    shares.update(share, { status: `${verb}ing` });
    region.clock.later(() => {
      if (size > LARGEST_SHARE) leaveMessage(manila, share, `${verb}: ${NO_ROOM}`);
      shares.update(share, { status: "available", size: size > LARGEST_SHARE ? share.size : size });
    });
    return accepted();
  }

  return under("/shares", {
    "GET ": list,
    "GET /detail": list,
    "POST ": (call) => ok({ share: view(call, createShare(manila, call)) }),
    "GET /:id": (call) => ok({ share: view(call, visible(call)) }),
    "PUT /:id": update,
    "DELETE /:id": remove,
    "POST /:id/action": (call) => runAction(call, own(call), call.version.atLeast("2.7") ? actions : {}, OTHER_ACTIONS),
    "GET /:id/metadata": (call) => ok({ metadata: visible(call).metadata }),
    "POST /:id/metadata": (call) => {
      const share = own(call);
      shares.update(share, { metadata: { ...share.metadata, ...bodyOf(call, "metadata", metadata) } });
      return ok({ metadata: share.metadata });
    },
    "DELETE /:id/metadata/:key": (call) => {
      const [share, key] = [own(call), call.param("key")];
      if (!Object.hasOwn(share.metadata, key)) throw notFound("Metadata item was not found.");
      shares.update(share, { metadata: omit(share.metadata, key) });
      return { status: 200 };
    },
    ...since("2.9", {
      "GET /:id/export_locations": (call) => {
        const export_locations = visible(call).paths.map((path, index) => ({
          id: fixedUuid(path),
          path,
          ...call.version.since("2.14", { preferred: index === 0 }),
        }));
        return ok({ export_locations });
      },
    }),
  });
}

function view({ version, caller }: Call, share: Share): Record<string, unknown> {
  const { type, paths } = share;
  const isBuilt = paths.length > 0;
  const share_server_id = isBuilt && share.share_network_id ? fixedUuid("server", share.share_network_id) : null;
  return {
    ...omit(share, "type", "paths"),
    share_type: version.atLeast("2.6") ? type.id : type.name,
    volume_type: type.name,
    ...version.before("2.9", { export_location: paths[0] ?? null, export_locations: paths }),
    ...version.since("2.6", { share_type_name: type.name }),
    ...version.since("2.11", { replication_type: null, has_replicas: false }),
    ...version.since("2.69", { is_soft_deleted: false, scheduled_to_be_deleted_at: null }),
    ...(caller.isAdmin && { host: isBuilt ? `simulator@${type.name}#pool` : "", share_server_id }),
  };
}
