import {
  type Creation,
  int,
  map,
  type Report,
  type Schema,
  type State,
  set,
  string,
  type Values,
} from "../../../sdk/index.ts";
import type { Prism } from "../client/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  nutanixResource,
  type Shape,
  v4DataSource,
  v4ListDataSource,
} from "../declare.ts";
import { type Body, text, v4 } from "../wire.ts";
import { antiAffinityPolicies, hostAffinityPolicies, idsOf, type Policy, type Reference, references } from "./api.ts";
import { awaitCompliance, complianceOf, describeBreaches } from "./compliance.ts";

const MOST_CATEGORIES = 50;

const categoryIds = (description: string) =>
  set(string(), description)
    .required()
    .local()
    .check(({ length }) =>
      length >= 1 && length <= MOST_CATEGORIES ? undefined : `must name from 1 to ${MOST_CATEGORIES} categories`,
    );
const user = (description: string) =>
  map(string(), `${description} The user's id is under \`ext_id\`.`).computed().local();
const userOf = (reference?: Reference): Record<string, string> => (reference?.extId ? { ext_id: reference.extId } : {});

const common = {
  ext_id: string("The policy's id.").computed(),
  name: string("A name.").required(),
  description: text("What it is for."),
  create_time: string("When it was made.").computed(),
  update_time: string("When it was last changed.").computed(),
  created_by: user("Who made it."),
  num_compliant_vms: int("How many of its VMs are where it wants them.").computed(),
  num_non_compliant_vms: int("How many of its VMs are not.").computed(),
};

const hostAffinitySchema = {
  ...common,
  vm_categories: categoryIds("The ids of the categories whose VMs it pins."),
  host_categories: categoryIds("The ids of the categories whose hosts they may use. See `nutanix_host_category`."),
  last_updated_by: user("Who last changed it."),
  num_vms: int("How many VMs it covers.").computed(),
  num_hosts: int("How many hosts it allows.").computed(),
};

const hostAffinity: Shape<typeof hostAffinitySchema, Policy> = {
  kind: hostAffinityPolicies,
  schema: hostAffinitySchema,
  decode: (policy) => ({
    vm_categories: idsOf(policy.vmCategories),
    host_categories: idsOf(policy.hostCategories),
    created_by: userOf(policy.createdBy),
    last_updated_by: userOf(policy.lastUpdatedBy),
  }),
};

const antiAffinitySchema = {
  ...common,
  categories: categoryIds("The ids of the categories whose VMs it keeps apart."),
  updated_by: user("Who last changed it."),
  num_pending_vms: int("How many of its VMs have yet to be placed.").computed(),
};

const antiAffinity: Shape<typeof antiAffinitySchema, Policy> = {
  kind: antiAffinityPolicies,
  schema: antiAffinitySchema,
  decode: (policy) => ({
    categories: idsOf(policy.categories),
    created_by: userOf(policy.createdBy),
    updated_by: userOf(policy.updatedBy),
  }),
};

interface PolicyDefinition<S extends Schema> extends Shape<S, Policy> {
  readonly type: string;
  readonly description: string;
  /** The request's lists of categories. */
  encode(values: Values<S>): Body;
}

function policyResource<S extends Schema>(definition: PolicyDefinition<S>): NutanixResource {
  const { type, description, kind, schema, encode, decode } = definition;
  const changing = Object.keys(schema).filter((name) => /^num_|update/.test(name));

  async function settle(prism: Prism, id: string, warn: Creation<S>["warn"]): Promise<void> {
    await awaitCompliance(prism, kind, id);
    if ((await prism.v4.get(kind, id)).numHosts !== 0) return;
    const advice = "Put one of them on hosts with nutanix_host_category, and make the policy depend on that.";
    warn("The policy pins nothing yet", `No host has any of its host_categories. ${advice}`, "host_categories");
  }

  return nutanixResource<S>({
    type,
    description,
    schema,
    derived: Object.fromEntries(changing.map((name) => [name, "always"])) as { [Name in keyof S & string]?: "always" },

    async create(prism, { values, save, warn }) {
      const body = { ...v4.encode(schema, values), ...encode(values) };
      await settle(prism, await prism.v4.create(kind, body, (id) => save({ id } as Partial<State<S>>)), warn);
    },

    async read(prism, { state, warn }) {
      const policy = await prism.v4.find(kind, state.id);
      if (!policy) return null;
      const breaches = policy.numNonCompliantVms && describeBreaches(await complianceOf(prism, kind, state.id));
      if (breaches) warn(`Some VMs do not comply with ${kind.noun} ${state.id}`, breaches);
      return { ...v4.decode(schema, policy), ...decode?.(policy) } as Report<State<S>>;
    },

    async update(prism, { prior, values, changed, warn }) {
      const body = { ...v4.encode(schema, values, changed), ...encode(values) };
      await prism.v4.update(kind, prior.id, (policy) => ({ ...policy, ...body }));
      // A new name moves no VM, so it must not fail for one that was out of place before.
      if ([...changed].some((name) => name.endsWith("categories"))) await settle(prism, prior.id, warn);
    },

    delete: (prism, { state }) => prism.v4.remove(kind, state.id),
  });
}

export const policyResources: readonly NutanixResource[] = [
  policyResource({
    ...hostAffinity,
    type: "nutanix_vm_host_affinity_policy_v2",
    description: "Keeps the VMs of some categories on the hosts of others. An apply waits until its VMs comply.",
    encode: (values) => ({
      vmCategories: references(values.vm_categories),
      hostCategories: references(values.host_categories),
    }),
  }),
  policyResource({
    ...antiAffinity,
    type: "nutanix_vm_anti_affinity_policy_v2",
    description: "Keeps the VMs of a category on different hosts. An apply waits until its VMs comply.",
    encode: (values) => ({ categories: references(values.categories) }),
  }),
];

export const policyDataSources: readonly NutanixDataSource[] = [
  v4DataSource({
    ...hostAffinity,
    type: "nutanix_vm_host_affinity_policy_v2",
    description: "Reads a host affinity policy.",
  }),
  v4ListDataSource({
    ...hostAffinity,
    type: "nutanix_vm_host_affinity_policies_v2",
    description: "Lists host affinity policies.",
    attribute: "policies",
  }),
  v4DataSource({
    ...antiAffinity,
    type: "nutanix_vm_anti_affinity_policy_v2",
    description: "Reads an anti-affinity policy.",
  }),
  v4ListDataSource({
    ...antiAffinity,
    type: "nutanix_vm_anti_affinity_policies_v2",
    description: "Lists anti-affinity policies.",
    attribute: "policies",
  }),
];
