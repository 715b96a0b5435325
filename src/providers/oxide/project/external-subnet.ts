import { ArgumentError, int } from "../../../sdk/index.ts";
import { createNamed, hasFields, type Kind } from "../client/index.ts";
import { namedResource, type OxideResource } from "../declare.ts";
import { description, idOf, isBetween, name, output, projectId } from "../fields.ts";
import { contradicts, ipVersion, isAsAsked, network, poolSelector, prefixLengthOf, versionOf } from "../networks.ts";
import { externalSubnets } from "./api.ts";

const linkedPools: Kind<{ readonly ip_version: string }> = { noun: "subnet pool", path: ["subnet-pools"] };

export const externalSubnet: OxideResource = namedResource({
  type: "oxide_external_subnet",
  description: "A range of external addresses from a subnet pool, which can be routed to an instance.",
  kind: externalSubnets,
  schema: {
    project_id: projectId,
    name,
    description,
    subnet: network("The range. Set this or `prefix_len`.").optional().computed().replaces(),
    prefix_len: int("The prefix length of a range for the rack to pick. Another length replaces it.")
      .optional()
      .check(isBetween(1, 128))
      .local(),
    subnet_pool_id: idOf("The pool to take it from; the silo's default unless set.").optional().computed().replaces(),
    ip_version: ipVersion(
      "Which default pool to use, if the silo has one of each version. Another version replaces it.",
    )
      .optional()
      .local(),
    subnet_pool_member_id: output("The pool's member that it is part of."),
    instance_id: output("The instance that it is attached to, or an empty string."),
  },
  conflicts: [
    ["subnet", "prefix_len"],
    ["subnet", "subnet_pool_id"],
    ["subnet", "ip_version"],
  ],
  derived: { instance_id: "always" },
  validate({ subnet, prefix_len, ip_version }) {
    if (subnet === null && prefix_len === null) throw new ArgumentError("subnet", "Set either subnet or prefix_len.");
    if (ip_version === "v4" && typeof prefix_len === "number" && prefix_len > 32) {
      throw new ArgumentError("prefix_len", "prefix_len must be at most 32 for IPv4.");
    }
  },
  plan({ prior, planned, replace }) {
    if (!prior?.subnet) return;
    if (contradicts(planned.prefix_len, prefixLengthOf(prior.subnet))) replace("prefix_len");
    if (contradicts<string>(planned.ip_version, versionOf(prior.subnet))) replace("ip_version");
  },
  async create(rack, { values, save }) {
    const { name, description, subnet, prefix_len, subnet_pool_id, ip_version } = values;
    // The API takes a pool or a version, not both.
    if (subnet_pool_id && ip_version && (await rack.get(linkedPools, subnet_pool_id)).ip_version !== ip_version) {
      throw new ArgumentError("ip_version", `The pool ${subnet_pool_id} holds no IP${ip_version} subnets.`);
    }
    const allocator = subnet
      ? { type: "explicit", subnet }
      : { type: "auto", prefix_length: prefix_len, pool_selector: poolSelector(subnet_pool_id, ip_version) };
    const { id } = await createNamed(rack, externalSubnets, {
      parent: { project: values.project_id },
      body: { name, description, allocator },
      isAsSent: (found) =>
        hasFields(found, { description, subnet_pool_id: subnet_pool_id?.toLowerCase() }) &&
        isAsAsked(subnet, found.subnet) &&
        !contradicts(prefix_len, prefixLengthOf(found.subnet)) &&
        !contradicts<string>(ip_version, versionOf(found.subnet)),
    });
    save({ id });
  },
  decode: (found) => ({ instance_id: found.instance_id ?? "" }),
});
