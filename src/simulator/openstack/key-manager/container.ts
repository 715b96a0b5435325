import { type Call, type Caller, created, noContent, ok, type Routes } from "../api/call.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { array, nullable, oneOf, openObject, string } from "../api/schema.ts";
import { aclRoutes } from "./acl.ts";
import { type Barbican, type Container, type Entry, mayManage, mayRead, newStored } from "./state.ts";
import { invalid, isLike, pageOf, readBody } from "./wire.ts";

const secret_ref = string({ min: 1, max: Infinity });
const ENTRY = openObject({ name: string(), secret_ref }, "secret_ref");
const NEW = openObject(
  {
    name: nullable(string()),
    type: oneOf("generic", "rsa", "certificate"),
    secret_refs: array(openObject({ name: nullable(string()), secret_ref }, "secret_ref")),
  },
  "type",
);

const NAMES: Readonly<Record<string, { needed: readonly string[]; optional: readonly string[] }>> = {
  rsa: { needed: ["public_key", "private_key"], optional: ["private_key_passphrase"] },
  certificate: { needed: ["certificate"], optional: ["private_key", "private_key_passphrase", "intermediates"] },
};

function entryOf({ name = null, secret_ref }: { name?: string | null; secret_ref: string }): Entry {
  return { name, secretId: secret_ref.replace(/\/$/, "").replace(/.*\//, "") };
}

export function containerRoutes(barbican: Barbican): Routes {
  const linkTo = ({ id }: Container): object => ({ container_ref: barbican.refOf("container", id) });
  const view = (container: Container): object => {
    const { created, updated, name, type, creator_id, entries } = container;
    const secret_refs = entries.map(({ name, secretId }) => ({ name, secret_ref: barbican.refOf("secret", secretId) }));
    return {
      created,
      updated,
      status: "ACTIVE",
      name,
      type,
      creator_id,
      secret_refs,
      consumers: [],
      ...linkTo(container),
    };
  };
  const exists = ({ secretId }: Entry, { projectId }: Caller): boolean =>
    barbican.liveSecret(secretId)?.projectId === projectId;

  /** The entry that a request names, and the container's entries that are not it. */
  async function edit(call: Call, container: Container): Promise<{ entry: Entry; others: Entry[] }> {
    const entry = entryOf(await readBody(call, "ContainerSecret", ENTRY));
    if (!exists(entry, call.caller)) throw notFound("Secret provided doesn't exist.");
    const others = container.entries.filter(({ name, secretId }) => name !== entry.name || secretId !== entry.secretId);
    return { entry, others };
  }

  return {
    "GET /containers": (call) => {
      const { query, caller } = call;
      const passes = ({ projectId, name, type }: Container): boolean =>
        projectId === caller.projectId && isLike(name, query.get("name")) && (query.get("type") || type) === type;
      return pageOf(barbican, call, "containers", [...barbican.containers.values()].filter(passes).map(view));
    },

    "POST /containers": async (call) => {
      const { name = null, type, secret_refs = [] } = await readBody(call, "Container", NEW);
      const entries = secret_refs.map(entryOf);
      if (entries.length > 0) checkEntries(type, entries);
      if (!secret_refs.every(({ secret_ref }) => secret_ref.startsWith(new URL(barbican.url).origin))) {
        throw invalid("Container", "Secret_ref does not match the configured hostname, please try again");
      }
      const missing = entries.find((entry) => !exists(entry, call.caller));
      if (missing) throw notFound(`Secret provided for '${missing.name}' doesn't exist.`);
      return created(linkTo(addContainer(barbican, call.caller, { name, type, entries })));
    },

    "GET /containers/:id": (call) => ok(view(barbican.containerOf(call, mayRead))),

    "DELETE /containers/:id": (call) => {
      barbican.containers.delete(barbican.containerOf(call, mayManage).id);
      return noContent();
    },

    "POST /containers/:id/secrets": async (call) => {
      const container = barbican.containerOf(call, mayManage);
      if (container.type !== "generic") throw badRequest("Only 'generic' containers can be modified.");
      const { entry, others } = await edit(call, container);
      if (others.length < container.entries.length) {
        throw conflict("Conflict. A secret with that name and ID is already stored in this container.");
      }
      container.entries = [...others, entry];
      return created(linkTo(container));
    },

    "DELETE /containers/:id/secrets": async (call) => {
      const container = barbican.containerOf(call, mayManage);
      const { others } = await edit(call, container);
      if (others.length === container.entries.length) throw notFound("Secret provided is not in the container");
      container.entries = others;
      return noContent();
    },

    ...aclRoutes("/containers/:id", (call) => barbican.containerOf(call, mayManage)),
  };
}

export function addContainer(
  barbican: Barbican,
  caller: Caller,
  fields: Pick<Container, "name" | "type" | "entries">,
): Container {
  const container = { ...newStored(caller), ...fields };
  barbican.containers.set(container.id, container);
  return container;
}

function checkEntries(type: string, entries: readonly Entry[]): void {
  const names = entries.map(({ name }) => name ?? "");
  if (new Set(names).size < entries.length) throw invalid("Container", "Duplicate reference names are not allowed");
  if (new Set(entries.map(({ secretId }) => secretId)).size < entries.length) {
    throw invalid("Container", "Duplicate secret ids are not allowed");
  }
  const { needed = [], optional = names } = NAMES[type] ?? {};
  if (!names.every((name) => needed.includes(name) || optional.includes(name))) {
    throw invalid("Container", `only ${[...needed, ...optional].join(", ")} reference names are allowed for ${type}`);
  }
  if (!needed.every((name) => names.includes(name))) {
    throw invalid("Container", `The minimum required reference names are ${needed.join(", ")} for ${type}`);
  }
}
