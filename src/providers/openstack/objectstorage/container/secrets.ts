// The write-only arguments, turned into the plain ones for which they stand.
import { ArgumentError, type Draft, type Name, UNKNOWN, type Update, type Values } from "../../../../sdk/index.ts";
import { storedKey } from "../metadata.ts";
import type { ContainerSchema } from "./schema.ts";

type Container = Values<ContainerSchema>;
type Change = Pick<Update<ContainerSchema>, "prior" | "values" | "changed">;

const TEMP_URL_KEY = "temp-url-key";

export function validateSecrets({ metadata, temp_url_key_wo }: Draft<Container>): void {
  if (temp_url_key_wo && metadata !== UNKNOWN && namesTempUrlKey(metadata)) {
    throw new ArgumentError("temp_url_key_wo", "Set only one of temp_url_key_wo and Temp-URL-Key in metadata.");
  }
}

export function withSecrets(values: Container, config: Container): Container {
  return withTempUrlKey(withSyncKey(values, config), config.temp_url_key_wo);
}

/** A write-only value may be new in every run, so it is sent only with a new version, or in place of the plain one. */
export function changeWithSecrets({ prior, values, config, changed }: Update<ContainerSchema>): Change {
  const names = new Set<Name<ContainerSchema>>(changed);
  if (changed.has("container_sync_key_wo_version")) names.add("container_sync_key");
  const replacesPlain = config.temp_url_key_wo && namesTempUrlKey(prior.metadata);
  if (!replacesPlain && !changed.has("temp_url_key_wo_version")) {
    return { prior, values: withSyncKey(values, config), changed: names };
  }
  // The former key is not known. Naming any has it removed, unless there is a new one.
  return {
    prior: withTempUrlKey(prior, "former"),
    values: withSecrets(values, config),
    changed: names.add("metadata"),
  };
}

function withSyncKey(values: Container, config: Container): Container {
  return { ...values, container_sync_key: values.container_sync_key || config.container_sync_key_wo };
}

function withTempUrlKey<T extends Container>(values: T, key: string | null): T {
  return key ? { ...values, metadata: { ...values.metadata, [TEMP_URL_KEY]: key } } : values;
}

function namesTempUrlKey(metadata: object | null): boolean {
  return Object.keys(metadata ?? {}).some((key) => storedKey(key) === TEMP_URL_KEY);
}
