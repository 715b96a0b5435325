import { hasFields } from "../client/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, idOf, name, output, parentName, projectId } from "../fields.ts";
import { contradicts, ipAddress, ipVersion, isAsAsked, poolSelector, versionOf } from "../networks.ts";
import { floatingIps } from "./api.ts";

const instance_id = output("The instance that it is attached to, or an empty string.");

export const floatingIp: OxideResource = namedResource({
  type: "oxide_floating_ip",
  description: "An external address that outlives the instances that it is attached to.",
  kind: floatingIps,
  schema: {
    project_id: projectId,
    name,
    description,
    ip: ipAddress("The address. The rack picks one unless it is set.").optional().computed().replaces(),
    ip_pool_id: idOf("The pool to take it from; the silo's default unless set.").optional().computed().replaces(),
    ip_version: ipVersion(
      "Which default pool to use, if the silo has one of each version. Another version replaces it.",
    )
      .default("")
      .local(),
    instance_id,
  },
  conflicts: [["ip", "ip_pool_id", "ip_version"]],
  derived: { instance_id: "always" },
  plan({ prior, planned, replace }) {
    if (prior?.ip && contradicts<string>(planned.ip_version, versionOf(prior.ip))) replace("ip_version");
  },
  order: ({ project_id, description, ip, ip_pool_id, ip_version }) => ({
    parent: { project: project_id },
    body: {
      ip: undefined,
      ip_pool_id: undefined,
      address_allocator: ip
        ? { type: "explicit", ip }
        : { type: "auto", pool_selector: poolSelector(ip_pool_id, ip_version) },
    },
    isAsSent: (found) =>
      hasFields(found, { description, ip_pool_id: ip_pool_id?.toLowerCase() }) &&
      isAsAsked(ip, found.ip) &&
      !contradicts<string>(ip_version, versionOf(found.ip)),
  }),
  decode: (found) => ({ instance_id: found.instance_id ?? "" }),
});

export const floatingIpData: OxideDataSource = namedDataSource({
  type: "oxide_floating_ip",
  description: "Finds a floating IP by its name.",
  kind: floatingIps,
  schema: {
    project_name: parentName("project"),
    project_id: output("The project that holds it."),
    ip: output("The address."),
    ip_pool_id: output("The pool that it came from."),
    instance_id,
  },
  parent: ({ project_name }) => ({ project: project_name }),
  decode: (found) => ({ instance_id: found.instance_id ?? "" }),
});
