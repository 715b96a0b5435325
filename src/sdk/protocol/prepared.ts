// The engine starts a provider several times for each command, and once only to ask for its schema. So the build
// stores the replies that never vary, and such a process loads nothing but the transport.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** By the path of each call whose reply is stored, the name of its file. */
export const PREPARED_REPLIES: ReadonlyMap<string, string> = new Map([
  ["/tfplugin6.Provider/GetProviderSchema", "schema.pb"],
  ["/tfplugin6.Provider/GetResourceIdentitySchemas", "identities.pb"],
]);

export function preparedReply(folder: string, path: string): Uint8Array | undefined {
  const file = PREPARED_REPLIES.get(path);
  return file === undefined ? undefined : readFileSync(join(folder, file));
}
