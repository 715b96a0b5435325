import { type Field, fromWire, int, map, type ResourceDefinition, string, UNKNOWN } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { announce } from "../foresight/inquiry.ts";
import { entryChanges, managedEntries } from "../managed.ts";
import { asStrings } from "../metadata.ts";
import { quotaSetsOf } from "../quotas/limits.ts";
import { isLimit, parseQuotaId } from "../quotas/resource.ts";

type QuotaSet = Readonly<Record<string, unknown>>;

export const quotaSets: Kind<QuotaSet> = quotaSetsOf("block-storage");

const LIMITS = {
  volumes: "The number of volumes.",
  snapshots: "The number of snapshots.",
  gigabytes: "The GiB of all volumes and snapshots.",
  per_volume_gigabytes: "The GiB of one volume.",
  backups: "The number of backups.",
  backup_gigabytes: "The GiB of all backups.",
  groups: "The number of volume groups.",
};
type Limit = keyof typeof LIMITS;
const LIMIT_NAMES = Object.keys(LIMITS) as Limit[];

const TYPE_KEY = /^(volumes|snapshots|gigabytes)_./;

export function limitFields(
  declare: (field: Field<number | null>) => Field<number | null>,
): Record<Limit, Field<number | null>> {
  const fields = LIMIT_NAMES.map((name) => [name, declare(int(`${LIMITS[name]} -1 is no limit.`))]);
  return Object.fromEntries(fields);
}

export function typeLimitsOf(quotas: QuotaSet): Record<string, string> {
  return asStrings(Object.fromEntries(Object.entries(quotas).filter(([key]) => TYPE_KEY.test(key))));
}

const schema = {
  project_id: string("The project's id. Cinder does not check that it exists.").required().replaces().check(isNotEmpty),
  ...limitFields((field) => field.optional().computed().check(isLimit)),
  volume_type_quota: map(
    string().comparedAs((limit) => String(Number(limit))),
    "Limits for single volume types, under keys such as `gigabytes_ssd`. Other keys are left alone.",
  )
    .optional()
    .local()
    .check(areTypeLimits),
};

function areTypeLimits(limits: Record<string, string | null>): string | undefined {
  for (const [key, limit] of Object.entries(limits)) {
    if (!TYPE_KEY.test(key)) {
      return `must have keys of the form volumes_TYPE, snapshots_TYPE or gigabytes_TYPE, unlike ${JSON.stringify(key)}`;
    }
    if (limit !== null && (!/^-?\d+$/.test(limit) || isLimit(Number(limit)))) {
      return `must give ${JSON.stringify(key)} a whole number, or -1 for no limit`;
    }
  }
  return undefined;
}

/** `idOf` makes a new object's id. Either `PROJECT_ID` or `PROJECT_ID/REGION` is read. */
export function quotaSetDefinition(
  idOf: (project: string, region: string) => string,
): ResourceDefinition<Cloud, typeof schema> {
  return {
    type: "openstack_blockstorage_quotaset_v3",
    description:
      "A project's block storage quotas, which an administrator sets. Limits that are left out stay as they are, " +
      "and so do all when it is destroyed.",
    schema,

    plan({ config, prior, planned }) {
      // Elsewhere a 0 in a computed argument means "no opinion". Here it forbids.
      for (const name of LIMIT_NAMES) if (config[name] === 0) planned[name] = 0;

      // Imported and inherited state holds every type's keys. Those that the configuration lacks are no change.
      const wanted = planned.volume_type_quota;
      if (!prior || wanted === UNKNOWN) return;
      const isHeld = ([key, limit]: [string, unknown]): boolean =>
        limit !== UNKNOWN && Number(prior.volume_type_quota?.[key]) === Number(limit);
      if (Object.entries(wanted ?? {}).every(isHeld)) planned.volume_type_quota = prior.volume_type_quota;
    },

    review: announce(quotaSets, ["project_id"], ["gigabytes", "per_volume_gigabytes", "volume_type_quota"]),

    async create(cloud, { values, save }) {
      const limits = LIMIT_NAMES.map((name) => [name, values[name]]);
      await setLimits(cloud, values.project_id, { ...Object.fromEntries(limits), ...values.volume_type_quota });
      save({ id: idOf(values.project_id, cloud.region) });
    },

    async read(cloud, { state, imported }) {
      const { project_id } = parseQuotaId(state.id);
      const quotas = await cloud.find(quotaSets, project_id);
      if (!quotas) return null;
      const volume_type_quota = managedEntries(typeLimitsOf(quotas), state.volume_type_quota, imported);
      return { ...fromWire(schema, quotas), project_id, volume_type_quota };
    },

    async update(cloud, { prior, values, changed }) {
      const limits = LIMIT_NAMES.filter((name) => changed.has(name)).map((name) => [name, values[name]]);
      const { written } = entryChanges(prior.volume_type_quota, values.volume_type_quota);
      await setLimits(cloud, values.project_id, { ...Object.fromEntries(limits), ...written });
    },

    // Cinder can only reset all of a project's limits, those that others set too.
    delete: async () => {},

    import: parseQuotaId,
  };
}

export const quotaSet: OpenStackResource = openstackResource({
  ...quotaSetDefinition((project, region) => `${project}/${region}`),
  movedFrom: { openstack_blockstorage_quotaset_v2: (state) => state },
});

function setLimits(cloud: Cloud, project: string, limits: Record<string, string | number | null>): Promise<void> {
  const given = Object.entries(limits).filter(([, limit]) => limit !== null);
  return cloud.update(quotaSets, project, Object.fromEntries(given.map(([key, limit]) => [key, Number(limit)])));
}
