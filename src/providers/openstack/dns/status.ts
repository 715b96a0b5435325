import { bool, type Field } from "../../../sdk/index.ts";
import type { CallOptions, Cloud, Kind } from "../client/index.ts";

export function statusCheck(awaited: string): Field<boolean> {
  return bool(`Whether to go on without waiting for ${awaited}.`).default(false).local();
}

interface Progressing {
  readonly status?: string;
}

/** Waits while the object is pending, and fails if it ends in error. */
export async function settled<T extends Progressing>(
  cloud: Cloud,
  kind: Kind<T>,
  id: string,
  options?: CallOptions,
): Promise<void> {
  const object = await cloud.waitFor(`the ${kind.noun} to leave status PENDING`, async () => {
    const current = await cloud.get(kind, id, options);
    return current.status?.startsWith("PENDING") ? undefined : current;
  });
  if (object.status === "ERROR") {
    throw new Error(
      `Designate put the ${kind.noun} in status ERROR, and gives no reason. Usually a name server did not take the ` +
        "change, and Designate tries again later. With disable_status_check, the status is not looked at.",
    );
  }
  cloud.keep(kind, id, object);
}

export async function gone<T extends Progressing>(
  cloud: Cloud,
  kind: Kind<T>,
  id: string,
  options?: CallOptions,
): Promise<void> {
  await cloud.waitFor(`the ${kind.noun} to be deleted`, async () => {
    const object = await cloud.find(kind, id, options);
    return !object || object.status === "DELETED" ? true : undefined;
  });
}
