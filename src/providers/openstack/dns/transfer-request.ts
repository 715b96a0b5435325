import { ArgumentError, fromWire, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { ByKey } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision } from "../errors.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { type TransferRequest, transferRequests } from "./api.ts";
import { settled, statusCheck } from "./status.ts";
import { createUnique } from "./unique.ts";

const schema = {
  zone_id: string("The zone to give away.").required().replaces().local().check(isNotEmpty),
  target_project_id: string("The only project that may accept; else any can. Changing it again replaces the request.")
    .optional()
    .computed(),
  description: string("A description of up to 160 characters.").optional(),
  key: string("What the other project needs to accept. Designate chooses it, so it cannot be set.")
    .optional()
    .computed(),
  disable_status_check: statusCheck("the request to be open"),
  value_specs,
};

export const transferRequest: OpenStackResource = openstackResource({
  type: "openstack_dns_transfer_request_v2",
  description: "An offer of a zone to another project. Destroying it withdraws the offer, but undoes no transfer.",
  schema,

  plan({ config, prior, replace }) {
    if (config.key && config.key !== prior?.key)
      throw new ArgumentError("key", "Designate chooses the key. Remove it.");
    if (prior?.target_project_id) replace("target_project_id");
  },

  async create(cloud, { values, save }) {
    const path = ["zones", values.zone_id, "tasks", "transfer_requests"];
    const fields = { ...toWire(schema, values), ...expandValueSpecs(values.value_specs) };
    const { id } = await createUnique(cloud, transferRequests, fields, {
      send: (body) => cloud.call<TransferRequest>("dns", { method: "POST", path, body }),
      proof: openOfferOf(values.zone_id),
      taken: (holder) => collision(`An open transfer request for zone ${values.zone_id}`, holder.id),
    });
    save({ id });
    if (!values.disable_status_check) await settled(cloud, transferRequests, id);
  },

  async read(cloud, { state }) {
    const request = await cloud.find(transferRequests, state.id);
    return request ? { ...fromWire(schema, request), zone_id: request.zone_id } : null;
  },

  update: (cloud, { prior, values, changed }) =>
    cloud.update(transferRequests, prior.id, toWire(schema, values, changed)),

  delete: (cloud, { state }) => cloud.remove(transferRequests, state.id),
});

function openOfferOf(zoneId: string): ByKey<TransferRequest> {
  return {
    by: "key",
    around: (cloud) => cloud.list(transferRequests, { query: { status: "ACTIVE" } }),
    holds: ({ zone_id, status }) => zone_id === zoneId && status === "ACTIVE",
    isAsSent: (request, fields) =>
      (["target_project_id", "description"] as const).every((name) => (request[name] ?? "") === (fields[name] ?? "")),
  };
}
