import { omit } from "../../core/json.ts";
import { type Call, ok, owns, type Reply, type Routes, requireAdmin, under } from "./call.ts";
import { badRequest, policyRefusal } from "./errors.ts";
import type { Quotas } from "./quotas.ts";
import { boolean, integer, object, unwrap } from "./schema.ts";
import { isTrue } from "./values.ts";

interface QuotaSets<Name extends string> {
  readonly quotas: Quotas<Name>;
  /** The start of the policy rules' names. */
  readonly policy: string;
  readonly resetStatus: number;
  /** The limits that each microversion took out of the API. */
  readonly retired?: Readonly<Record<string, readonly Name[]>>;
  /** Refuses a project that does not exist, if the service asks Keystone. */
  requireProject?(id: string): void;
  usage(projectId: string): Partial<Record<Name, number>>;
}

/** The quota API that Nova and Cinder share. */
export function quotaSetRoutes<Name extends string>(sets: QuotaSets<Name>): Routes {
  const { quotas, policy } = sets;

  function offered<Value>({ version }: Call, limits: Record<string, Value>): Record<string, Value> {
    const retired = Object.entries(sets.retired ?? {}).flatMap(([removal, names]) =>
      version.atLeast(removal) ? names : [],
    );
    return omit(limits, ...retired) as Record<string, Value>;
  }

  function readable({ caller, param }: Call): string {
    if (!owns(caller, param("id"))) throw policyRefusal(`${policy}:show`);
    sets.requireProject?.(param("id"));
    return param("id");
  }

  function detailed(id: string): Record<string, unknown> {
    const [limits, usage] = [quotas.of(id), sets.usage(id)];
    return quotas.map((name) => ({ limit: limits[name], in_use: usage[name] ?? 0, reserved: 0 }));
  }

  function show(call: Call, limits: (id: string) => Record<string, unknown>): Reply {
    const id = readable(call);
    return ok({ quota_set: { id, ...offered(call, limits(id)) } });
  }

  return under("/os-quota-sets/:id", {
    "GET ": (call) => show(call, isTrue(call.query.get("usage")) ? detailed : (id) => quotas.of(id)),
    "GET /detail": (call) => show(call, detailed),
    "GET /defaults": (call) => show(call, () => quotas.defaults),
    "PUT ": (call) => {
      const { caller, body, param } = call;
      requireAdmin(caller, `${policy}:update`);
      sets.requireProject?.(param("id"));
      const { force, ...wanted } = unwrap(
        body,
        "quota_set",
        object({
          ...offered(
            call,
            quotas.map(() => integer(-1)),
          ),
          force: boolean,
        }),
      );
      const limits = wanted as Partial<Record<string, number>>;
      const usage = sets.usage(param("id"));
      for (const name of force ? [] : quotas.names) {
        const [limit, used] = [limits[name] ?? -1, usage[name] ?? 0];
        if (limit < 0 || limit >= used) continue;
        throw badRequest(
          `Quota limit ${limit} for ${name} must be greater than or equal to already used and reserved ${used}.`,
        );
      }
      quotas.set(param("id"), limits as Partial<Record<Name, number>>);
      return ok({ quota_set: offered(call, quotas.of(param("id"))) });
    },
    "DELETE ": ({ caller, param }) => {
      requireAdmin(caller, `${policy}:delete`);
      quotas.reset(param("id"));
      return { status: sets.resetStatus };
    },
  });
}
