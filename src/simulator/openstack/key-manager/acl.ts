import { type Call, ok, type Routes } from "../api/call.ts";
import { array, object, strictBoolean, string } from "../api/schema.ts";
import { type Stored, timeOf } from "./state.ts";
import { readBody } from "./wire.ts";

const ACL = object({ read: object({ users: array(string()), "project-access": strictBoolean }) });

/** `path` is a secret's or a container's. */
export function aclRoutes(path: string, existing: (call: Call) => Stored): Routes {
  return {
    [`GET ${path}/acl`]: (call) => ok({ read: existing(call).acl ?? { "project-access": true } }),

    [`PUT ${path}/acl`]: async (call) => {
      const stored = existing(call);
      const { read = {} } = await readBody(call, "ACL", ACL);
      const now = timeOf();
      const acl = {
        "project-access": read["project-access"] ?? true,
        users: [...new Set(read.users)],
        created: stored.acl?.created ?? now,
        updated: now,
      };
      Object.assign(stored, Object.keys(read).length > 0 ? { acl, updated: now } : { acl: undefined });
      return ok({ acl_ref: call.url.href });
    },

    [`DELETE ${path}/acl`]: (call) => {
      existing(call).acl = undefined;
      return { status: 200 };
    },
  };
}
