import { blockList, bool, fromWire, list, map, string, toWire, type Values } from "../../../sdk/index.ts";
import type { Fields } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { entryChanges, managedEntries } from "../managed.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { type User, users } from "./api.ts";
import { description, domain_id, requireName, trimmed } from "./fields.ts";
import { createUnique, refuseIfLoggedInWith } from "./keystone.ts";

/** What Keystone interprets, or never shows, and so cannot be an extra field. */
const RESERVED = [
  ...["id", "name", "description", "domain_id", "default_project_id", "enabled", "options", "federated"],
  ...["password", "password_expires_at", "links", "extra", "tenants", "groups", "domains"],
];

const option = (text: string) => bool(text).optional().local();

const flags = {
  ignore_change_password_upon_first_use: option("Whether the user may keep a password that an administrator has set."),
  ignore_password_expiry: option("Whether the password lasts for ever."),
  ignore_lockout_failure_attempts: option("Whether failed logins never lock the user out."),
  multi_factor_auth_enabled: option("Whether the rules apply. They do unless the user was given `false`.").exact(),
};
const FLAGS = Object.keys(flags) as (keyof typeof flags)[];

const schema = {
  name: string("A name that is unique in the domain. Keystone needs one.").optional().comparedAs(trimmed),
  description,
  domain_id,
  default_project_id: string("The project of a login that names none. It grants no role.").optional().computed(),
  enabled: bool("Whether the user can log in.").default(true),
  password: string("The password, which is stored in state. Removing it here leaves it in force.")
    .optional()
    .sensitive()
    .unreadable()
    .local(),
  password_wo: writeOnlyForm("password"),
  password_wo_version: writeOnlyVersion("password", "sets the password"),
  extra: map(string(), "Further fields, such as `email`. Those that others have added are left alone.")
    .optional()
    .local()
    .check((entries) => {
      const reserved = Object.keys(entries).find((key) => RESERVED.includes(key));
      return reserved && `cannot hold ${JSON.stringify(reserved)}, which is Keystone's own field`;
    }),
  ...flags,
  multi_factor_auth_rule: blockList("The ways in which the user may log in. One must be met.", {
    rule: list(string(), "Methods that must all be used, such as `password` and `totp`.").required(),
  }).local(),
};

type Config = Values<typeof schema>;

export const user: OpenStackResource = openstackResource({
  type: "openstack_identity_user_v3",
  description: "A user. Deleting it also deletes its credentials, memberships and role assignments.",
  global: true,
  schema,
  conflicts: [["password", "password_wo"]],

  plan({ prior, planned }) {
    requireName(planned);
    const { multi_factor_auth_enabled: wanted, multi_factor_auth_rule: rules } = planned;
    if (prior && isIdleDifference(prior.multi_factor_auth_enabled, wanted, rules)) {
      planned.multi_factor_auth_enabled = prior.multi_factor_auth_enabled;
    }
  },

  async create(cloud, { values, config, save }) {
    // A create turns "-" and ":" in a key into "_", and an update does not.
    const extra = Object.entries(values.extra ?? {});
    const late = extra.filter(([key]) => /[-:]/.test(key));
    const options = Object.entries(optionsOf(config)).filter(([, value]) => value !== null);
    const { id } = await createUnique(cloud, users, {
      ...Object.fromEntries(extra.filter((entry) => !late.includes(entry))),
      ...toWire(schema, values),
      password: passwordIn(config),
      options: options.length > 0 ? Object.fromEntries(options) : undefined,
    });
    save({ id });
    await cloud.update(users, id, Object.fromEntries(late));
  },

  async read(cloud, { state, imported }) {
    const found = await cloud.find(users, state.id);
    if (!found) return null;
    return {
      description: null,
      default_project_id: null,
      ...fromWire(schema, found),
      ...reportOptions(found, state),
      extra: managedEntries(extraOf(found), state.extra, imported),
    };
  },

  async update(cloud, { prior, values, config, changed, save }) {
    const { written, removed } = entryChanges(prior.extra, values.extra);
    const changesOptions = changed.has("multi_factor_auth_rule") || FLAGS.some((flag) => changed.has(flag));
    const changesPassword = changed.has(config.password ? "password" : "password_wo_version");
    await cloud.update(users, prior.id, {
      // Keystone cannot drop an extra field, only blank it.
      ...Object.fromEntries(removed.map((key) => [key, null])),
      ...written,
      ...toWire(schema, values, changed),
      password: changesPassword ? passwordIn(config) : undefined,
      options: changesOptions ? optionsOf(config) : undefined,
    });
    save({ password: values.password, password_wo_version: values.password_wo_version });
  },

  async delete(cloud, { state }) {
    await refuseIfLoggedInWith(cloud, "user", state.id);
    await cloud.remove(users, state.id);
  },
});

function passwordIn({ password, password_wo }: Config): string | undefined {
  return password || password_wo || undefined;
}

/** Null unsets an option. The configuration is asked, since a plan does not tell `false` from nothing. */
function optionsOf(config: Config): Fields {
  const rules = config.multi_factor_auth_rule.map(({ rule }) => rule);
  return {
    ...Object.fromEntries(FLAGS.map((flag) => [flag, config[flag]])),
    multi_factor_auth_rules: rules.length > 0 ? rules : null,
  };
}

function reportOptions({ options }: User, { multi_factor_auth_enabled: known }: Config): Partial<Config> {
  if (!options) return {};
  const rules = (options.multi_factor_auth_rules ?? []).map((rule) => ({ rule }));
  const isIdle = isIdleDifference(known, options.multi_factor_auth_enabled, rules);
  return {
    ...Object.fromEntries(FLAGS.map((flag) => [flag, options[flag] ?? null])),
    ...(isIdle && { multi_factor_auth_enabled: known }),
    multi_factor_auth_rule: rules,
  };
}

/**
 * `false` switches a user's rules off, and unset leaves them on. Without rules the two are alike, and inherited state
 * may hold either.
 */
function isIdleDifference(a: unknown, b: unknown, rules: unknown): boolean {
  return !a && !b && Array.isArray(rules) && rules.length === 0;
}

function extraOf(found: User): Record<string, string> {
  const isExtra = ([key, value]: [string, unknown]): boolean => !RESERVED.includes(key) && typeof value === "string";
  return Object.fromEntries(Object.entries(found).filter(isExtra));
}
