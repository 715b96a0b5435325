import { type Field, fromWire, int, type Name, string, toWire } from "../../../sdk/index.ts";
import { between, isNotEmpty } from "../checks.ts";
import type { Cloud, Fields, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { announce } from "../foresight/inquiry.ts";

type Limit = Field<number | null>;

export const isLimit: (limit: number) => string | undefined = between(-1, 2 ** 31 - 1);

/** An argument that is left as it is unless it is set. */
export function limit(description: string): Limit {
  return int(`${description} -1 is no limit.`).optional().computed().check(isLimit);
}

export function parseQuotaId(id: string): { project_id: string; region?: string } {
  const [project_id, ...rest] = id.split("/");
  if (!project_id) throw new Error(`The id must be PROJECT_ID or PROJECT_ID/REGION; it is ${JSON.stringify(id)}.`);
  const region = rest.join("/");
  return { project_id, ...(region && { region }) };
}

interface Quotas {
  readonly type: string;
  /** What is limited: "compute". */
  readonly subject: string;
  readonly kind: Kind<Fields>;
  readonly limits: Readonly<Record<string, Limit>>;
  /** Whether a refusal to show the quotas says that their project is gone. */
  isProjectGone?(error: unknown): boolean;
}

/** Declares a service's quotas, if they are a fixed set of numbers. The id is `PROJECT_ID/REGION`. */
export function quotaResource({ type, subject, kind, limits, isProjectGone }: Quotas): OpenStackResource {
  const project_id = string("The project's id.").required().replaces().check(isNotEmpty);
  const names = Object.keys(limits);
  // To the compiler the limits have no names of their own, so they are reached through `limits`.
  const schema = { project_id, ...(limits as Record<never, Limit>) };
  const numbersIn = (values: object) => values as Record<string, number | null>;

  async function set(cloud: Cloud, project: string, wanted: Fields): Promise<void> {
    if (Object.keys(wanted).length === 0) return;
    const request = {
      method: "PUT",
      path: [...kind.path, project],
      body: { [String(kind.singular)]: wanted },
    } as const;
    const reply = await cloud.call<Record<string, Fields | undefined> | undefined>(kind.service, request);
    const now = reply?.[String(kind.singular)] ?? {};
    const ignored = Object.keys(wanted).filter((key) => now[key] !== undefined && now[key] !== wanted[key]);
    if (ignored.length === 0) return;
    throw new Error(
      `The service accepted the request, but did not change ${ignored.join(", ")}. It may take its limits from ` +
        "Keystone, where openstack_identity_limit_v3 sets them.",
    );
  }

  return openstackResource({
    type,
    description:
      `A project's ${subject} quotas, which an administrator sets. Limits that are left out stay as they are, and ` +
      "so do all when it is destroyed.",
    schema,

    plan({ config, planned }) {
      // Elsewhere a 0 in a computed argument means "no opinion". Here it forbids.
      for (const name of names) if (numbersIn(config)[name] === 0) numbersIn(planned)[name] = 0;
    },

    review: announce(kind, ["project_id"], names as Name<typeof schema>[]),

    async create(cloud, { values, save }) {
      await set(cloud, values.project_id, toWire(limits, numbersIn(values)));
      save({ id: `${values.project_id}/${cloud.region}` });
    },

    async read(cloud, { state }) {
      const { project_id } = parseQuotaId(state.id);
      const quotas = await cloud.find(kind, project_id).catch((error: unknown) => {
        if (!isProjectGone?.(error)) throw error;
      });
      return quotas ? { ...fromWire(limits, quotas), project_id } : null;
    },

    update: (cloud, { values, changed }) => set(cloud, values.project_id, toWire(limits, numbersIn(values), changed)),

    // The services can only reset all of a project's limits, those that others set too.
    delete: async () => {},

    import: parseQuotaId,
  });
}
