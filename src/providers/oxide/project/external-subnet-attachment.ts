import { createUnique } from "../client/index.ts";
import { type OxideResource, oxideResource } from "../declare.ts";
import { idOf } from "../fields.ts";
import { type ExternalSubnet, externalSubnets } from "./api.ts";
import { detachFrom } from "./detach.ts";

export const externalSubnetAttachment: OxideResource = oxideResource({
  type: "oxide_external_subnet_attachment",
  description: "Routes an external subnet to an instance. Its id is the subnet's.",
  schema: {
    external_subnet_id: idOf("The subnet.").required().replaces(),
    instance_id: idOf("The instance.").required().replaces(),
  },
  async create(rack, { values: { external_subnet_id, instance_id }, save }) {
    const path = [...externalSubnets.path, external_subnet_id, "attach"];
    const { id } = await createUnique<ExternalSubnet>(rack, {
      label: `attachment of external subnet ${external_subnet_id}`,
      async find(looking) {
        const subnet = await looking.get(externalSubnets, external_subnet_id);
        if (!subnet.instance_id) return undefined;
        if (subnet.instance_id === instance_id.toLowerCase()) return subnet;
        throw new Error(`The external subnet is attached to instance ${subnet.instance_id}. Detach it first.`);
      },
      send: () => rack.call({ method: "POST", path, body: { instance: instance_id } }),
      isAsSent: () => true,
      importId: (subnet) => subnet.id,
    });
    save({ id });
  },
  async read(rack, { state }) {
    const subnet = await rack.find(externalSubnets, state.id);
    return subnet?.instance_id ? { external_subnet_id: subnet.id, instance_id: subnet.instance_id } : null;
  },
  // If another instance has it now, this attachment is gone already.
  delete: (rack, { state }) => detachFrom(rack, externalSubnets, state.id, state.instance_id),
});
