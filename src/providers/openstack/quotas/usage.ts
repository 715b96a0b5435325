// Adds the limit and the usage to a quota error that lacks them. Nova's for cores, RAM and instances, and Glance's,
// have their figures already.
import { isRecord } from "../../../http/message.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { briefly } from "../foresight/inquiry.ts";
import { ownProject, quotaSetsOf } from "./limits.ts";

type Fields = Readonly<Record<string, unknown>>;

/** Figures as the cloud gives them, if it does. */
interface Standing {
  readonly quota: string;
  readonly limit: unknown;
  readonly used?: unknown;
  readonly reserved?: unknown;
}

interface Refusal {
  readonly cloud: Cloud;
  readonly project: string;
  /** What the pattern captured. */
  readonly named: string;
  /** The arguments of the refused object. */
  readonly values: Fields;
}

/** Errors are known by their words, since Nova passes on those of Neutron and Cinder, even as a server's fault. */
const REFUSALS: readonly (readonly [RegExp, (refusal: Refusal) => Promise<Standing[]>])[] = [
  [/Quota exceeded for resources: \[([^\]]*)\]/, (refusal) => inNeutron(refusal, quotedIn(refusal.named))],
  [/Maximum number of ports exceeded/, (refusal) => inNeutron(refusal, ["port"])],
  [/allowed \(\d+\) exceeded for quota '([^']+)'/, (refusal) => inCinder(refusal, refusal.named)],
  // When a volume outgrows its type's quota, Cinder quotes the figures of the general one.
  [/exceeds allowed gigabytes quota/, (refusal) => inCinder(refusal, `gigabytes_${refusal.values.volume_type}`)],
  [/Quota exceeded, too many (server groups|key pairs|servers in group)/, inNova],
  [/Quota has been met for resources: (Load Balancer|Health Monitor|\w+)/, inOctavia],
  [/Upload exceeds quota/, inSwift],
];

/** Resolves to the same error, with more in its message if it is about a quota and the cloud says more. */
export async function withQuotaUsage(
  cloud: Cloud,
  error: unknown,
  change: { readonly values: object; readonly signal: AbortSignal },
): Promise<unknown> {
  if (!(error instanceof Error)) return error;
  const [pattern, read] = REFUSALS.find(([words]) => words.test(error.message)) ?? [];
  if (!pattern || !read) return error;
  const named = pattern.exec(error.message)?.[1] ?? "";
  const values = change.values as Fields;

  const lines = await briefly(cloud, change.signal, async (brief) => {
    const project = String(values.tenant_id || values.project_id || (await ownProject(brief)));
    return (await read({ cloud: brief, project, named, values })).flatMap((standing) => describe(project, standing));
  }).catch(() => []);
  // The objects of one bulk request may share an error.
  error.message = [error.message, ...lines.filter((line) => !error.message.includes(line))].join("\n");
  return error;
}

function describe(project: string, { quota, limit, used, reserved }: Standing): string[] {
  if (typeof limit !== "number" || limit < 0) return [];
  const usage = [typeof used === "number" && `${used} in use`, Number(reserved) > 0 && `${reserved} reserved`];
  return [`Quota ${quota} of project ${project}: ${[`the limit is ${limit}`, ...usage].filter(Boolean).join(", ")}.`];
}

function quotedIn(list: string): string[] {
  return [...list.matchAll(/'(\w+)'/g)].map(([, name]) => String(name));
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

async function inNeutron({ cloud, project }: Refusal, names: readonly string[]): Promise<Standing[]> {
  const reply = await cloud.call<{ quota: Fields }>("network", { method: "GET", path: ["quotas", project, "details"] });
  return names.map((quota) => {
    const { limit, used, reserved } = fieldsOf(reply.quota[quota]);
    return { quota, limit, used, reserved };
  });
}

async function inCinder({ cloud, project }: Refusal, quota: string): Promise<Standing[]> {
  const quotas = await cloud.get(quotaSetsOf("block-storage"), project, { query: { usage: "true" } });
  const { limit, in_use, reserved } = fieldsOf(quotas[quota]);
  return [{ quota, limit, used: in_use, reserved }];
}

async function inNova({ cloud, project, named }: Refusal): Promise<Standing[]> {
  const quota = named === "servers in group" ? "server_group_members" : named.replace(" ", "_");
  const path = ["os-quota-sets", project, "detail"];
  const reply = await cloud.call<{ quota_set: Fields }>("compute", { method: "GET", path });
  const { limit, in_use } = fieldsOf(reply.quota_set[quota]);
  // The others count by user and by group, and Nova reports their usage as 0.
  return [{ quota, limit, used: quota === "server_groups" ? in_use : undefined }];
}

/** By Octavia's noun: the quota, the collection to count, and the field to count within each of its objects. */
const OCTAVIA: Readonly<Record<string, readonly [string, string, string?]>> = {
  "Load Balancer": ["load_balancer", "loadbalancers"],
  Listener: ["listener", "listeners"],
  Pool: ["pool", "pools"],
  Member: ["member", "pools", "members"],
  "Health Monitor": ["health_monitor", "healthmonitors"],
  L7Policy: ["l7policy", "l7policies"],
  L7Rule: ["l7rule", "l7policies", "rules"],
};

/** Octavia reports no usage, so the objects are counted. */
async function inOctavia({ cloud, project, named }: Refusal): Promise<Standing[]> {
  const [quota, plural, children] = OCTAVIA[named] ?? [];
  if (!quota || !plural) return [];
  const kind: Kind<Fields> = { service: "load-balancer", noun: named, path: ["lbaas", plural], plural };
  const [reply, objects] = await Promise.all([
    cloud.call<{ quota: Fields }>("load-balancer", { method: "GET", path: ["lbaas", "quotas", project] }),
    cloud.list(kind, { query: { project_id: project } }),
  ]);
  const counted = children ? objects.flatMap((object) => object[children] ?? []) : objects;
  return [{ quota, limit: reply.quota[quota], used: counted.length }];
}

/** Swift does not say which quota it means, so all that are set are shown. */
async function inSwift({ cloud, values: { container_name } }: Refusal): Promise<Standing[]> {
  const scopes = { container: [String(container_name)], account: [] };
  const standings = Object.entries(scopes).map(async ([scope, path]) => {
    const reply = await cloud.exchange("object-store", { method: "HEAD", path }).catch(() => undefined);
    const figure = (name: string): number | undefined => {
      const text = reply?.headers[`x-${scope}-${name}`];
      return text ? Number(text) : undefined;
    };
    return Object.entries({ bytes: "bytes-used", count: "object-count" }).map(([unit, usage]) => ({
      quota: `${scope} ${unit}`,
      limit: figure(`quota-${unit}`) ?? figure(`meta-quota-${unit}`),
      used: figure(usage),
    }));
  });
  return (await Promise.all(standings)).flat();
}
