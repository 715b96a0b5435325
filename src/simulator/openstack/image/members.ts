import { isObject } from "../../core/json.ts";
import { type Call, noContent, ok, owns, type Routes, under } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden, notFound } from "../api/errors.ts";
import { str, timestamp } from "../api/values.ts";
import type { Glance, Image, Member } from "./state.ts";

const STATUSES = ["pending", "accepted", "rejected"];
const NOT_SHARED = "Only shared images have members.";

/** An image keeps its members under any visibility, but they can be seen and changed only while it is `shared`. */
export function memberRoutes(glance: Glance): Routes {
  const { members } = glance;

  function findImage({ param, caller }: Call): Image {
    return glance.visible(param("id"), caller) ?? fail(notFound(`Image ${param("id")} not found.`));
  }

  function sharedImage(call: Call, verb: string, isAllowed: (image: Image) => boolean): Image {
    const image = findImage(call);
    if (image.visibility === "shared" && isAllowed(image)) return image;
    throw forbidden(`Not allowed to ${verb} members for image ${image.id}.`);
  }

  /** A member sees only itself. */
  function visibleMembers({ caller }: Call, image: Image): Member[] {
    const isOwner = owns(caller, image.owner);
    return members.where("image_id", image.id).filter(({ member_id }) => isOwner || member_id === caller.projectId);
  }

  function findMember(call: Call, image: Image): Member {
    const id = call.param("member");
    const member = visibleMembers(call, image).find(({ member_id }) => member_id === id);
    return member ?? fail(notFound(`${id} not found in the member list of the image ${image.id}.`));
  }

  return under("/images/:id/members", {
    "GET ": (call) => {
      const image = findImage(call);
      if (image.visibility !== "shared") {
        throw forbidden(`Not allowed to list members for image ${image.id}: ${NOT_SHARED}`);
      }
      return ok({ members: visibleMembers(call, image).map(view), schema: "/v2/schemas/members" });
    },
    "POST ": (call) => {
      const member_id = str(fieldOf(call, "member", "Member to be added not specified"));
      if (!member_id) throw badRequest("Member can't be empty");
      const { id: image_id } = sharedImage(call, "create", ({ owner }) => owns(call.caller, owner));
      const [id, now] = [`${image_id}/${member_id}`, timestamp()];
      if (members.get(id)) throw conflict(`Member ${member_id} is duplicated for image ${image_id}`);
      return ok(view(members.add({ id, image_id, member_id, status: "pending", created_at: now, updated_at: now })));
    },
    "GET /:member": (call) => {
      const image = findImage(call);
      if (image.visibility !== "shared") throw notFound(NOT_SHARED);
      return ok(view(findMember(call, image)));
    },
    "PUT /:member": (call) => {
      const status = str(fieldOf(call, "status", "Status not specified"));
      const { isAdmin, projectId } = call.caller;
      const image = sharedImage(call, "update", ({ id }) => isAdmin || !!members.get(`${id}/${projectId}`));
      const member = findMember(call, image);
      if (!STATUSES.includes(status)) {
        throw badRequest('Incorrect request: Status must be "pending", "accepted" or "rejected".');
      }
      return ok(view(members.update(member, { status, updated_at: timestamp() })));
    },
    "DELETE /:member": (call) => {
      const image = sharedImage(call, "delete", ({ owner }) => owns(call.caller, owner));
      members.delete(findMember(call, image));
      return noContent();
    },
  });
}

function fieldOf({ body }: Call, name: string, complaint: string): unknown {
  return isObject(body) && name in body ? body[name] : fail(badRequest(complaint));
}

function view({ id: _, ...member }: Member): object {
  return { ...member, schema: "/v2/schemas/member" };
}
