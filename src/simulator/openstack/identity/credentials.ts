import { createHash } from "node:crypto";
import { isObject, type JsonObject } from "../../core/json.ts";
import { type Call, created, noContent, ok, type Routes, under } from "../api/call.ts";
import { badRequest, fail, forbidden } from "../api/errors.ts";
import { nullable, object, openObject, string, unwrap } from "../api/schema.ts";
import { authorize, duplicate, flat, get, linked, listReply, newId, readBody } from "./collection.ts";
import type { StoredCredential } from "./rows.ts";
import type { Keystone } from "./state.ts";

const blob = string({ max: 65_535 });
const FIELDS = { type: string(), blob, user_id: string(), project_id: nullable(string()) };

const idOfAccessKey = (access: string): string => createHash("sha256").update(access).digest("hex");

/** `/credentials`, and the view of its EC2 keys under each user. */
export function credentialRoutes(keystone: Keystone): Routes {
  const table = keystone.storedCredentials;
  const view = (credential: StoredCredential): JsonObject => linked(keystone, "credential", flat(credential));

  function permit(call: Call, action: string, ownerId: string | undefined): void {
    authorize(call, action, call.caller.userId === ownerId);
    if (!keystone.tokenOf(call).credential) return;
    throw forbidden(
      "You are not authorized to perform the requested action: Delegated tokens cannot access credentials directly.",
    );
  }

  function find(call: Call, action: string): StoredCredential {
    permit(call, action, table.get(call.param("id"))?.user_id);
    return get(table, "credential", call.param("id"));
  }

  /** Unlike the rest of Keystone, it says that a key is missing before it asks who wants to know. */
  function findKey(call: Call, action: string): StoredCredential {
    const credential = get(table, "credential", idOfAccessKey(call.param("access")));
    permit(call, action, credential.user_id);
    get(keystone.users, "user", call.param("user"));
    return credential;
  }

  function store(credential: Omit<StoredCredential, "id">): StoredCredential {
    const id = credential.type === "ec2" ? idOfAccessKey(keysOf(credential).access) : newId();
    return table.get(id) ? fail(duplicate("credential", "Duplicate entry")) : table.add({ id, ...credential });
  }

  function keyView(credential: StoredCredential): JsonObject {
    const { user_id, project_id } = credential;
    const { access, secret = null } = keysOf(credential);
    const links = { self: `${keystone.url}/v3/users/${user_id}/credentials/OS-EC2/${access}` };
    return { user_id, tenant_id: project_id, access, secret, trust_id: null, links };
  }

  return {
    "POST /credentials": (call) => {
      const input = readBody(call, "credential", FIELDS, "blob", "type", "user_id");
      if (input.type === "ec2" && !input.project_id) throw badRequest("'project_id' is a required property");
      permit(call, "create_credential", input.user_id);
      return created({ credential: view(store({ project_id: null, ...input })) });
    },
    "GET /credentials": (call) => {
      const { isAdmin, userId } = call.caller;
      const visible = keystone.tokenOf(call).credential ? [] : isAdmin ? table.all() : table.where("user_id", userId);
      return listReply(call, "credential", visible.map(view), ["user_id", "type"]);
    },
    "GET /credentials/:id": (call) => ok({ credential: view(find(call, "get_credential")) }),
    "PATCH /credentials/:id": (call) => {
      const changes = unwrap(call.body, "credential", object({ blob }, "blob"));
      return ok({ credential: view(table.update(find(call, "update_credential"), changes)) });
    },
    "DELETE /credentials/:id": (call) => {
      table.delete(find(call, "delete_credential"));
      return noContent();
    },
    ...under("/users/:user/credentials/OS-EC2", {
      "POST ": (call) => {
        permit(call, "ec2_create_credential", call.param("user"));
        const user = get(keystone.users, "user", call.param("user"));
        const { tenant_id = "None" } = openObject({ tenant_id: string() })(call.body, "");
        const project = get(keystone.projects, "project", tenant_id);
        const keys = JSON.stringify({ access: newId(), secret: newId(), trust_id: null });
        const credential = store({ type: "ec2", blob: keys, user_id: user.id, project_id: project.id, extra: {} });
        return created({ credential: keyView(credential) });
      },
      "GET ": (call) => {
        permit(call, "ec2_list_credentials", call.param("user"));
        const held = table.where("user_id", get(keystone.users, "user", call.param("user")).id);
        return listReply(call, "credential", held.filter(({ type }) => type === "ec2").map(keyView), []);
      },
      "GET /:access": (call) => ok({ credential: keyView(findKey(call, "ec2_get_credential")) }),
      "DELETE /:access": (call) => {
        table.delete(findKey(call, "ec2_delete_credential"));
        return noContent();
      },
    }),
  };
}

function keysOf(credential: Pick<StoredCredential, "blob">): { access: string; secret?: unknown } {
  let keys: unknown;
  try {
    keys = JSON.parse(credential.blob);
  } catch {
    throw badRequest("Invalid blob in credential");
  }
  if (isObject(keys) && typeof keys.access === "string") return { access: keys.access, secret: keys.secret };
  throw badRequest("Expecting to find access in credential.");
}
