import { computedOnly } from "../../../sdk/index.ts";
import type { Intent, V3Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource } from "../declare.ts";
import { decodeIntent, decodeReference, findOne, intentFields, nameOf, type Reference } from "../intent.ts";
import { count, flag, many, one, text, v3 } from "../wire.ts";
import { referenceFields, textMap } from "./fields.ts";

interface Status {
  readonly description?: string;
  readonly resources?: { readonly default_subnet_reference?: Reference };
}

const kind: V3Kind<Intent<object, Status>> = { noun: "project", kind: "project", path: "projects" };

const resourceFields = {
  is_default: flag("Whether objects that name no project belong to it."),
  resource_domain: one("Its quotas.", {
    resources: many("Each quota.", {
      resource_type: text("What is limited."),
      units: text("The unit."),
      limit: count("The limit."),
      value: count("How much is in use."),
    }),
  }),
  account_reference_list: many("Its accounts.", referenceFields),
  cluster_reference_list: many("The clusters that it may use.", referenceFields),
  subnet_reference_list: many("The subnets that it may use.", referenceFields),
  vpc_reference_list: many("The VPCs that it may use.", referenceFields),
  tunnel_reference_list: many("Its tunnels.", referenceFields),
  external_network_list: many("Its external networks.", { uuid: referenceFields.uuid, name: referenceFields.name }),
  environment_reference_list: many("Its environments.", referenceFields),
  default_environment_reference: one("The default among those.", referenceFields),
  user_reference_list: many("Its users.", referenceFields),
  external_user_group_reference_list: many("Its directory groups.", referenceFields),
};

export const project: NutanixDataSource = nutanixDataSource({
  type: "nutanix_project",
  description: "Finds one project by its id or its name. The incumbent's `acp`, its access policies, is not offered.",
  schema: {
    project_id: text("The project's id."),
    project_name: text("Its name, in place of the id."),
    ...computedOnly({
      ...intentFields,
      ...resourceFields,
      name: text("Its name."),
      description: text("Free text."),
      default_subnet_reference: textMap("The `uuid` of the subnet for VMs that name none."),
    }),
  },
  conflicts: [["project_id", "project_name"]],
  async read(prism, { config: { project_id: id, project_name: name } }) {
    const found = await findOne(prism, kind, { id, name, arguments: ["project_id", "project_name"] });
    const { description, resources = {} } = found.status ?? {};
    return {
      ...decodeIntent(found),
      ...v3.decode(resourceFields, resources),
      id: found.metadata?.uuid,
      project_id: found.metadata?.uuid,
      project_name: nameOf(found),
      name: nameOf(found),
      description,
      default_subnet_reference: decodeReference(resources.default_subnet_reference),
    };
  },
});
