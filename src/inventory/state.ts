import { quoted } from "./text.ts";
import { isRecord, textAt } from "./values.ts";

const STATE_VERSION = 4;

/** One instance of a resource or a data source. */
export interface Instance {
  /** As the engine writes it, such as `module.app.oxide_instance.web[0]`. Safe to print. */
  address: string;
  /** With `data.` before that of a data source. */
  type: string;
  /** The resource's name in the configuration. */
  label: string;
  /** Whether it has been replaced, and waits to be destroyed. */
  isDeposed: boolean;
  attributes: Record<string, unknown>;
}

/** Reads the engines' state format. Errors begin with `source`, and never quote the text, which holds secrets. */
export function parseState(text: string, source: string): Instance[] {
  const fault = (words: string) => new Error(`${source} ${words}.`);
  const json = text.trim();
  if (json === "") throw fault("is empty");
  let state: unknown;
  try {
    state = JSON.parse(json);
  } catch {
    throw fault(json.startsWith("{") ? "is truncated or damaged: it is not valid JSON" : "is not JSON");
  }

  if (!isRecord(state)) throw fault("is not in the engines' state format");
  if ("encrypted_data" in state) throw fault("is encrypted. Leave out --state, so that the engine decrypts it");
  if ("format_version" in state) throw fault('is the output of "show -json". Give that of "state pull"');
  const { version, resources } = state;
  if (typeof version !== "number") throw fault("is not in the engines' state format");
  if (version !== STATE_VERSION) {
    const age = version > STATE_VERSION ? "new" : "old";
    throw fault(`is too ${age}: its format is version ${version}, and Freehold reads version ${STATE_VERSION}`);
  }

  const records = (list: unknown, name: string) => {
    if (!Array.isArray(list) || !list.every(isRecord)) throw fault(`is damaged: "${name}" is not a list of objects`);
    return list;
  };
  return records(resources ?? [], "resources").flatMap((resource) =>
    records(resource.instances ?? [], "instances").map((instance) => instanceOf(resource, instance)),
  );
}

function instanceOf(resource: Record<string, unknown>, instance: Record<string, unknown>): Instance {
  const type = (resource.mode === "data" ? "data." : "") + textAt(resource, "type");
  const label = textAt(resource, "name");
  const key = instance.index_key;
  const index = typeof key === "string" || typeof key === "number" ? `[${JSON.stringify(key)}]` : "";
  const address = [textAt(resource, "module"), type, label].filter(Boolean).join(".") + index;
  return {
    address: address.replace(/\p{C}/gu, (character) => quoted(character).slice(1, -1)),
    type,
    label,
    isDeposed: Boolean(instance.deposed),
    attributes: isRecord(instance.attributes) ? instance.attributes : {},
  };
}

/** The instances of these types, a type at a time. */
export function ofType(state: Instance[], ...types: string[]): Instance[] {
  return types.flatMap((type) => state.filter((instance) => instance.type === type));
}

/** The attributes of those that are not deposed, for joins. */
export function current(state: Instance[], ...types: string[]): Record<string, unknown>[] {
  return ofType(state, ...types).flatMap(({ isDeposed, attributes }) => (isDeposed ? [] : [attributes]));
}
