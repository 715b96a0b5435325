import { isDeepStrictEqual } from "node:util";
import { ArgumentError, bool, int, list, map, object, string, UNKNOWN } from "../../../sdk/index.ts";
import { createNamed, hasFields, type Rack } from "../client/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource, reportNamed } from "../declare.ts";
import { description, name, output } from "../fields.ts";
import { silos } from "./api.ts";

const ROLES = ["admin", "collaborator", "viewer"];

type Roles = Record<string, string[]>;
type Quotas = { cpus: number; memory: number; storage: number };

const quota = (text: string) =>
  int(text)
    .required()
    .check((amount) => (amount < 0 ? "cannot be negative" : undefined));

const schema = {
  name: name.replaces(),
  description: description.replaces(),
  discoverable: bool("Whether lists of silos show it.").required().replaces(),
  identity_mode: string("How its users log in. It cannot change.")
    .default("local_only")
    .oneOf("local_only", "saml_jit", "saml_scim"),
  admin_group_name: string("A group to create, whose members administer the silo.")
    .optional()
    .computed()
    .replaces()
    .local(),
  mapped_fleet_roles: map(list(string().oneOf(...ROLES)), "For a role in the silo, the fleet roles that come with it.")
    .default({})
    .replaces()
    .check((roles) =>
      Object.keys(roles).every((role) => ROLES.includes(role))
        ? undefined
        : `may have only the keys ${ROLES.join(", ")}`,
    )
    .comparedAs(normalRoles),
  quotas: object(
    { cpus: quota("Virtual CPUs."), memory: quota("Memory in bytes."), storage: quota("Disk space in bytes.") },
    "The most that its projects may use together.",
  ).required(),
  tls_certificates: list(
    object({
      name: name.writeOnly(),
      description: description.writeOnly(),
      cert: string("The certificate chain, as PEM.").required().writeOnly(),
      key: string("Its private key, as PEM.").required().writeOnly().sensitive(),
      service: string("What it serves.").required().writeOnly().oneOf("external_api"),
    }),
    "The first certificates for its API and console. They are sent only when the silo is created.",
  )
    .required()
    .writeOnly(),
};

export const silo: OxideResource = namedResource({
  type: "oxide_silo",
  description: "A tenant of the rack, with its own users and projects. Only its quotas can change in place.",
  kind: silos,
  schema,
  plan({ prior, planned, changes, isReplaced }) {
    // Not a replacement: the incumbent ignored this edit, so a configuration may have carried it for a long time.
    if (prior && changes("identity_mode") && planned.identity_mode !== UNKNOWN && !isReplaced()) {
      throw new ArgumentError(
        "identity_mode",
        `identity_mode cannot change. Set it to "${prior.identity_mode}", or destroy the silo and create it again.`,
      );
    }
  },
  async create(rack, { values, config, save }) {
    const { name, description, discoverable, identity_mode, admin_group_name, quotas } = values;
    const fields = { name, description, discoverable, identity_mode, admin_group_name };
    const mapped_fleet_roles = normalRoles(values.mapped_fleet_roles);
    const { id } = await createNamed(rack, silos, {
      body: { ...fields, mapped_fleet_roles, quotas, tls_certificates: config.tls_certificates },
      isAsSent: async (found, looking) =>
        hasFields(found, fields) &&
        isDeepStrictEqual(normalRoles(found.mapped_fleet_roles ?? {}), mapped_fleet_roles) &&
        hasFields(await quotasOf(looking, found.id), quotas),
    });
    save({ id });
  },
  async read(rack, { state }) {
    const found = await rack.findStored(silos, state);
    if (!found) return null;
    return {
      ...reportNamed(schema, found),
      quotas: await quotasOf(rack, found.id),
      // A rack that does not say must not cause a replacement.
      admin_group_name: found.admin_group_name ?? undefined,
    };
  },
  async update(rack, { prior, values }) {
    await rack.call({ method: "PUT", path: [...silos.path, prior.id, "quotas"], body: values.quotas });
  },
});

export const siloData: OxideDataSource = namedDataSource({
  type: "oxide_silo",
  description: "Finds a silo by its name.",
  kind: silos,
  schema: {
    discoverable: bool("Whether lists of silos show it.").computed(),
    identity_mode: output("How its users log in."),
  },
});

function quotasOf(rack: Rack, id: string): Promise<Quotas> {
  return rack.call({ method: "GET", path: [...silos.path, id, "quotas"] });
}

/** The rack keeps each role's list as a set. */
function normalRoles(roles: Roles): Roles {
  const mapped = Object.entries(roles).filter(([, fleet]) => fleet.length > 0);
  return Object.fromEntries(mapped.map(([role, fleet]) => [role, [...new Set(fleet)].sort()]));
}
