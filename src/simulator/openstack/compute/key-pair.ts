import { pick } from "../../core/json.ts";
import { type Call, ok, type Reply, type Routes, requireAdmin, under } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden, notFound, unsupported } from "../api/errors.ts";
import { paginate, sortBy } from "../api/listing.ts";
import { object, oneOf, string, unwrap } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { generateSshKey, sshFingerprint, x509Fingerprint } from "./keys.ts";
import type { KeyPair } from "./model.ts";
import type { Nova } from "./state.ts";

export function keyPairRoutes(nova: Nova): Routes {
  const { keyPairs } = nova;

  function find(call: Call, action: string): KeyPair {
    const [userId, name] = [ownerOf(call, action, call.query.get("user_id")), call.param("name")];
    return keyPairs.get(`${userId}/${name}`) ?? fail(notFound(`Keypair ${name} not found for user ${userId}`));
  }

  async function create(call: Call): Promise<Reply> {
    const { name, type = "ssh", public_key, user_id } = readRequest(call);
    const userId = ownerOf(call, "create", user_id);
    if (public_key === undefined && type === "x509") throw unsupported("generating X.509 key pairs");
    const key = public_key === undefined ? await generateSshKey() : { publicKey: public_key, privateKey: undefined };
    const fingerprint = type === "ssh" ? sshFingerprint(key.publicKey) : x509Fingerprint(key.publicKey);
    if (!fingerprint) throw badRequest("Keypair data is invalid: failed to generate fingerprint");
    if (!nova.quotas.allows(call.caller.projectId, "key_pairs", keyPairs.count("userId", userId) + 1)) {
      throw forbidden("Quota exceeded, too many key pairs.");
    }
    const id = `${userId}/${name}`;
    if (keyPairs.get(id)) throw conflict(`Key pair '${name}' already exists.`);
    const { publicKey, privateKey } = key;
    const pair = keyPairs.add({
      id,
      number: nova.nextNumber(),
      userId,
      name,
      type,
      publicKey,
      fingerprint,
      createdAt: preciseTimestamp(),
    });
    const keypair = { ...summary(call, pair), user_id: userId, private_key: privateKey };
    return { status: call.version.atLeast("2.2") ? 201 : 200, body: { keypair } };
  }

  function list(call: Call): Reply {
    const owned = keyPairs.where("userId", ownerOf(call, "index", call.query.get("user_id")));
    // The marker of this list is a name.
    const sorted = sortBy(owned, [{ key: "name", descending: false }], (pair) => pair.name).map((pair) => ({
      ...pair,
      id: pair.name,
    }));
    const { items, next } = call.version.atLeast("2.35")
      ? paginate(call, { sorted, pageSize: nova.region.settings.pageSize })
      : { items: sorted, next: undefined };
    const links = next && { keypairs_links: [{ rel: "next", href: next.href }] };
    return ok({ keypairs: items.map((pair) => ({ keypair: summary(call, pair) })), ...links });
  }

  return under("/os-keypairs", {
    "GET ": list,
    "POST ": create,
    "GET /:name": (call) => {
      const pair = find(call, "show");
      const history = { created_at: pair.createdAt, updated_at: null, deleted: false, deleted_at: null };
      return ok({ keypair: { ...summary(call, pair), id: pair.number, user_id: pair.userId, ...history } });
    },
    "DELETE /:name": (call) => {
      keyPairs.delete(find(call, "delete"));
      return { status: call.version.atLeast("2.2") ? 204 : 202 };
    },
  });
}

function readRequest({ body, version }: Call): { name: string; type?: string; public_key?: string; user_id?: string } {
  const shape = {
    name: string({ min: 1 }),
    public_key: string({ max: 65_535 }),
    ...version.since("2.2", { type: oneOf("ssh", "x509") }),
    ...version.since("2.10", { user_id: string() }),
  };
  const isNew = version.atLeast("2.92");
  const input = unwrap(body, "keypair", isNew ? object(shape, "name", "public_key") : object(shape, "name"));
  if (!(isNew ? /^[\w@. -]+$/ : /^[\w -]+$/).test(input.name)) {
    throw badRequest(
      "An invalid 'name' value was provided. The name must be: Only expected characters: " +
        `[${isNew ? "@." : ""}_- 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ]`,
    );
  }
  return input;
}

/** From 2.10 on, an admin may name another user. */
function ownerOf({ caller, version }: Call, action: string, wanted: string | null | undefined): string {
  if (!wanted || wanted === caller.userId || !version.atLeast("2.10")) return caller.userId;
  requireAdmin(caller, `os_compute_api:os-keypairs:${action}`);
  return wanted;
}

function summary({ version }: Call, pair: KeyPair): object {
  return {
    ...pick(pair, "name", "fingerprint"),
    public_key: pair.publicKey,
    ...version.since("2.2", pick(pair, "type")),
  };
}
