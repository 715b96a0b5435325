// Categories in v3, where a key and each of its values are separate objects, known by name and written with PUT.
import { isRecord } from "../../../http/message.ts";
import { Unclaimed } from "../../../http/recover.ts";
import { ArgumentError, bool, computedOnly, list, string } from "../../../sdk/index.ts";
import { type Prism, PrismError, unlessGone } from "../client/index.ts";
import { type NutanixDataSource, type NutanixResource, nutanixDataSource, nutanixResource } from "../declare.ts";
import { type Body, text, v3 } from "../wire.ts";
import { namePart } from "./fields.ts";

/** A key, or a key and a value. */
type Name = readonly [string] | readonly [string, string];

const common = {
  description: text("What it is for."),
  system_defined: bool("Whether it comes with Prism Central.").computed(),
  api_version: string("The version of the API that answered.").computed(),
};

/** A value that its key lacks has a reason of its own. */
function unlessMissing(error: unknown): undefined {
  if (!(error instanceof PrismError && error.says(/^CATEGORY_NAME_VALUE_MISMATCH$/))) unlessGone(error);
}

export async function findByName(prism: Pick<Prism, "v3">, name: Name): Promise<Body | undefined> {
  try {
    const body = await prism.v3.call({ method: "GET", path: ["categories", ...name], effect: "none" });
    if (!isRecord(body)) throw new Error("The reply holds no category. Check endpoint and port.");
    return body;
  } catch (error) {
    return unlessMissing(error);
  }
}

async function read(prism: Prism, name: Name) {
  const found = await findByName(prism, name);
  return found ? v3.decode(common, found) : null;
}

function put(name: Name, description: string | null, old: Body = {}) {
  const [key, value] = name;
  const rest = value ? { value, assignment_rule: old.assignment_rule } : { name: key, capabilities: old.capabilities };
  const body = { ...rest, description: description ?? undefined };
  return { method: "PUT", path: ["categories", ...name], body } as const;
}

/** A PUT would take over what exists, and a destroy would then delete it. */
async function create(prism: Prism, name: Name, description: string | null): Promise<void> {
  if (await findByName(prism, name)) {
    const [argument, id] = [name.length === 1 ? "name" : "value", JSON.stringify(name.join("/"))];
    throw new ArgumentError(argument, `The category ${id} already exists. To manage it, import it with that id.`);
  }
  await prism.v3.once(put(name, description), async (api) => {
    const found = await findByName({ v3: api }, name);
    if (!found || (found.description || "") === (description || "")) return found;
    throw new Unclaimed("category", [name.join("/")]);
  });
}

async function update(prism: Prism, name: Name, description: string | null): Promise<void> {
  await prism.v3.call({ ...put(name, description, await findByName(prism, name)), effect: "idempotent" });
}

async function remove(prism: Prism, name: Name): Promise<void> {
  await prism.v3.call({ method: "DELETE", path: ["categories", ...name], effect: "idempotent" }).catch(unlessMissing);
}

export const categoryKey: NutanixResource = nutanixResource({
  type: "nutanix_category_key",
  description: "A category's key, such as `Environment`.",
  schema: { name: namePart("The key.").replaces(), ...common },
  async create(prism, { values, save }) {
    await create(prism, [values.name], values.description);
    save({ id: values.name });
  },
  async read(prism, { state }) {
    const found = await read(prism, [state.id]);
    return found && { ...found, name: state.id };
  },
  update: (prism, { prior, values }) => update(prism, [prior.id], values.description),
  delete: (prism, { state }) => remove(prism, [state.id]),
});

export const categoryValue: NutanixResource = nutanixResource({
  type: "nutanix_category_value",
  description: "One value of a category's key, such as `Production`.",
  schema: {
    name: namePart("The key, which must exist.").replaces(),
    value: namePart("The value.").replaces(),
    ...common,
  },
  async create(prism, { values, save }) {
    await create(prism, [values.name, values.value], values.description);
    save({ id: values.value });
  },
  read: (prism, { state }) => read(prism, [state.name, state.value]),
  update: (prism, { prior, values }) => update(prism, [prior.name, prior.value], values.description),
  delete: (prism, { state }) => remove(prism, [state.name, state.value]),
  import(id) {
    const [, name, value] = /^([^/]+)\/(.+)$/.exec(id) ?? [];
    if (!name || !value) throw new Error("The import id must be <name>/<value>.");
    return { id: value, name, value };
  },
});

export const categoryKeyLookup: NutanixDataSource = nutanixDataSource({
  type: "nutanix_category_key",
  description: "Reads a category's key, and its values.",
  schema: { name: namePart("The key."), ...computedOnly(common), values: list(string(), "Its values.").computed() },
  async read(prism, { config: { name } }) {
    const found = await read(prism, [name]);
    if (!found) throw new ArgumentError("name", `Prism Central has no category key ${JSON.stringify(name)}.`);
    const kind = { noun: "category value", kind: "category", path: "categories" };
    const entities: object[] = await prism.v3.list(kind, {}, [name]);
    return { ...found, id: name, values: entities.flatMap(({ value }: { value?: string }) => value ?? []) };
  },
});
