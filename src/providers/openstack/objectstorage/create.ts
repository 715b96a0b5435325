import { StoppedError, TransportError } from "../../../http/errors.ts";
import type { Cloud, Headers, Kind } from "../client/index.ts";

interface Stored {
  readonly id: string;
  readonly headers?: Headers;
}

interface Creation {
  readonly noun: "container" | "object";
  readonly id: string;
  /** The error for a name that is in use. */
  readonly taken: Error;
  find(cloud: Cloud): Promise<Headers | undefined>;
  /** Sends a PUT that is not `repeatable`. */
  put(): Promise<void>;
  isAsSent(headers: Headers): boolean;
}

/** Makes something under a name that is free. After a lost reply, what has appeared under that name is ours. */
export async function createOnce(cloud: Cloud, { noun, id, taken, find, put, isAsSent }: Creation): Promise<void> {
  // Each name is a collection to itself, so that a look waits for no other upload.
  const kind: Kind<Stored> = { service: "object-store", noun, path: [encodeURIComponent(id)], plural: `${noun}s` };
  let present: Headers | undefined;
  await cloud.create<Stored>(
    kind,
    {},
    {
      proof: {
        by: "key",
        async around(looking) {
          present = await find(looking);
          return present ? [{ id, headers: present }] : [];
        },
        holds: () => true,
        isAsSent: ({ headers = {} }) => isAsSent(headers),
      },
      async send() {
        // A PUT also succeeds on what exists.
        if (present) throw taken;
        await put().catch((error: unknown) => {
          // Ctrl-C breaks an upload off at once, even when Swift already has all of it.
          throw error instanceof StoppedError ? new TransportError(error.message, "final", true) : error;
        });
        return { id };
      },
    },
  );
}
