import { ArgumentError, bool, string, UNKNOWN } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { findLive, l7Policies, listeners, rulesOf } from "./api.ts";
import { admin_state_up, tenant_id } from "./fields.ts";
import { loadBalancerOf } from "./parents.ts";
import { partResource } from "./part.ts";

const KEYED_TYPES = ["COOKIE", "HEADER", "SSL_DN_FIELD"];

export const l7Rule: OpenStackResource = partResource({
  type: "openstack_lb_l7rule_v2",
  description: "One condition of an L7 policy.",
  schema: {
    l7policy_id: string("The policy.").required().replaces().local(),
    type: string("The part of the request to look at.")
      .required()
      .oneOf("HOST_NAME", "PATH", "FILE_TYPE", "SSL_CONN_HAS_CERT", "SSL_VERIFY_RESULT", ...KEYED_TYPES),
    key: string("The name of the cookie, header or certificate field.").optional(),
    compare_type: string("How to compare it with `value`.")
      .required()
      .oneOf("EQUAL_TO", "STARTS_WITH", "ENDS_WITH", "CONTAINS", "REGEX"),
    value: string("What to compare it with.").required().check(isNotEmpty),
    invert: bool("Whether the rule matches when the comparison fails.").default(false),
    admin_state_up,
    listener_id: string("The policy's listener.").computed().local(),
    tenant_id,
  },
  kind: ({ l7policy_id }) => rulesOf(l7policy_id),
  parent: "l7policy_id",
  isNested: true,

  async locate(cloud, values) {
    const id = await listenerOf(cloud, values);
    return id && loadBalancerOf(cloud, listeners, id);
  },

  validate({ type, key }) {
    if (type === UNKNOWN || key === UNKNOWN || KEYED_TYPES.includes(type) === Boolean(key)) return;
    throw new ArgumentError("key", `A rule of type ${type} ${key ? "takes no" : "needs a"} key.`);
  },

  decode: async (_rule, { state }, cloud) => ({ listener_id: await listenerOf(cloud, state) }),
});

async function listenerOf(
  cloud: Cloud,
  { listener_id, l7policy_id }: { listener_id: string | null; l7policy_id: string },
): Promise<string | undefined> {
  return listener_id || (await findLive(cloud, l7Policies, l7policy_id))?.listener_id;
}
