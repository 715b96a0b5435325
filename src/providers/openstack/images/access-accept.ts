import { ArgumentError, fromWire, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, unlessGone } from "../errors.ts";
import { announceUnnamed } from "../foresight/inquiry.ts";
import { isIdPart } from "../grant.ts";
import { images } from "./api.ts";
import { facts, findMember, membersOf, setStatus, status, WHILE_HIDDEN } from "./members.ts";

const schema = {
  image_id: string("The image that has been offered.").required().replaces().check(isIdPart),
  member_id: string("The project that answers: the login's, or else the image's only member, unless set.")
    .optional()
    .computed()
    .replaces(),
  status: status("The answer. Only an accepted image is listed, and found by its name.").required(),
  ...facts,
};

export const imageAccessAccept: OpenStackResource = openstackResource({
  type: "openstack_images_image_access_accept_v2",
  description: "A project's answer to the offer of a shared image. Destroying it rejects the image.",
  schema,
  derived: { updated_at: ["status"] },

  review: announceUnnamed(images, ["image_id", "status"]),

  async create(cloud, { values: { image_id, member_id, status }, save }) {
    const memberId = member_id || (await defaultMember(cloud, image_id));
    const id = `${image_id}/${memberId}`;
    // Destroying this would take away an image that someone else has accepted.
    const { status: answer } = await cloud.get(membersOf(image_id), memberId);
    if (answer === "accepted") throw collision(`An acceptance of image ${image_id}`, id);
    await setStatus(cloud, id, status);
    save({ id });
  },

  async read(cloud, { state, imported }) {
    const id = state.id.includes("/") ? state.id : `${state.id}/${await defaultMember(cloud, state.id)}`;
    const member = await findMember(cloud, id);
    if (member === "hidden") return imported ? null : {};
    return member ? { ...fromWire(schema, member), id } : null;
  },

  async update(cloud, { prior, values, changed }) {
    if (changed.has("status")) await setStatus(cloud, prior.id, values.status);
  },

  async delete(cloud, { state, warn }) {
    const member = await findMember(cloud, state.id);
    if (member === "hidden") warn("The answer was only forgotten", `${state.id}: ${WHILE_HIDDEN}`);
    else if (member) await setStatus(cloud, state.id, "rejected").catch(unlessGone);
  },
});

/** A member sees only itself in the list. The owner and an administrator see all. */
async function defaultMember(cloud: Cloud, imageId: string): Promise<string> {
  const own = (await cloud.identity()).project?.id;
  const ids = (await cloud.list(membersOf(imageId))).map(({ member_id }) => member_id);
  const id = ids.length === 1 ? ids[0] : ids.find((member) => member === own);
  if (id) return id;
  if (ids.length === 0) throw new ArgumentError("image_id", `Image ${imageId} has not been offered to this project.`);
  throw new ArgumentError("member_id", `Image ${imageId} has several members: ${ids.join(", ")}. Name one.`);
}
