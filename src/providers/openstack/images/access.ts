import { fromWire, string } from "../../../sdk/index.ts";
import { keyOnId } from "../compute/api.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { isIdPart } from "../grant.ts";
import { facts, findMember, membersOf, setStatus, splitId, status, WHILE_HIDDEN } from "./members.ts";

const schema = {
  image_id: string("The image, whose `visibility` must be `shared`.").required().replaces().check(isIdPart),
  member_id: string("The project. Glance does not check that it exists.").required().replaces().check(isIdPart),
  status: status("The project's answer. Only an administrator can give it here.").optional().computed(),
  ...facts,
};

export const imageAccess: OpenStackResource = openstackResource({
  type: "openstack_images_image_access_v2",
  description: "Shares an image with another project, which can use it by its id at once.",
  schema,
  derived: { updated_at: ["status"] },

  async create(cloud, { values: { image_id, member_id, status }, save }) {
    const [members, id] = [membersOf(image_id), `${image_id}/${member_id}`];
    const options = { proof: keyOnId(members, member_id), importIdOf: () => id };
    const made = await cloud.create(members, { member: member_id }, options).catch((error: unknown) => {
      throw isRefusal(error, 409) ? collision(`The image member ${id}`, id) : error;
    });
    save({ id });
    if (status && status !== made.status) await setStatus(cloud, id, status);
  },

  async read(cloud, { state, imported }) {
    const member = await findMember(cloud, state.id);
    if (member === "hidden") return imported ? null : {};
    return member ? fromWire(schema, member) : null;
  },

  async update(cloud, { prior, values, changed }) {
    if (changed.has("status")) await setStatus(cloud, prior.id, values.status);
  },

  async delete(cloud, { state, warn }) {
    const [imageId, memberId] = splitId(state.id);
    const member = await findMember(cloud, state.id);
    if (member === "hidden") warn("The image member was only forgotten", `${state.id}: ${WHILE_HIDDEN}`);
    else if (member) await cloud.remove(membersOf(imageId), memberId);
  },
});
