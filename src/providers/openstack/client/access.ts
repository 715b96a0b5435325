import type { Api } from "./api.ts";
import type { Cloud } from "./cloud.ts";
import type { Reads } from "./reads.ts";

/** The ways into one region, under one signal. */
export interface Access {
  readonly signal: AbortSignal;
  readonly api: Api;
  /** Fresh, and with markers showing. */
  readonly reads: Reads;
  readonly cloud: Cloud;
  /** The same region under another signal, for work that is shared with other operations or outlasts this one. */
  under(signal: AbortSignal): Access;
}
