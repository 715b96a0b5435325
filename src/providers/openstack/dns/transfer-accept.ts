import { fromWire, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { ByKey } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { type TransferAccept, transferAccepts } from "./api.ts";
import { settled, statusCheck } from "./status.ts";

const schema = {
  zone_transfer_request_id: string("The offer to accept.").required().replaces().check(isNotEmpty),
  key: string("The offer's key.").required().unreadable(),
  disable_status_check: statusCheck("the transfer to be complete"),
  value_specs,
};

const byRequest: ByKey<TransferAccept> = {
  by: "key",
  // The default policy lets only an administrator list them.
  around: (cloud) => cloud.list(transferAccepts).catch((error) => (isRefusal(error, 403) ? [] : Promise.reject(error))),
  holds: (accept, fields) => accept.zone_transfer_request_id === fields.zone_transfer_request_id,
};

export const transferAccept: OpenStackResource = openstackResource({
  type: "openstack_dns_transfer_accept_v2",
  description: "Takes over a zone that another project offers. Destroying it changes nothing: the zone stays.",
  schema,

  async create(cloud, { values, save }) {
    const fields = { ...toWire(schema, values), ...expandValueSpecs(values.value_specs) };
    const { id } = await cloud.create(transferAccepts, fields, { proof: byRequest }).catch((error: unknown) => {
      if (!isRefusal(error, 400) || error.type !== "invalid_zone_transfer_request") throw error;
      throw new Error(
        `${error.message}\nAn offer can be accepted once. If the zone is in this project now, remove this resource ` +
          "from the configuration.",
      );
    });
    save({ id });
    if (!values.disable_status_check) await settled(cloud, transferAccepts, id);
  },

  async read(cloud, { state }) {
    const accept = await cloud.find(transferAccepts, state.id);
    return accept ? fromWire(schema, accept) : null;
  },

  // Designate's record of it goes with the offer, which is the other project's to delete.
  delete: async () => {},
});
