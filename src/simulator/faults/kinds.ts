/** Whether a fault strikes before the request takes effect, or after. */
export type Moment = "before" | "after";

export interface Traits {
  /** When it can strike. The first is a rule's default. */
  readonly moments: readonly [Moment, ...Moment[]];
  /** Whether a client should get past it without failing. */
  readonly isPassing: boolean;
  /** Whether it can befall this request. By default it can. */
  fits?(request: Request): boolean;
}

export type Kind =
  | "408"
  | "429"
  | "500"
  | "502"
  | "503"
  | "504"
  | "reset"
  | "stall"
  | "cut-reply"
  | "late"
  | "expiry"
  | "401"
  | "proxy-404"
  | "empty-list"
  | "cut-list";

export interface Fault {
  readonly kind: Kind;
  readonly when: Moment;
}

/** A late request waits in memory. */
const MAX_LATE_BYTES = 1024 * 1024;

const EITHER: Traits = { moments: ["before", "after"], isPassing: true };
const SHORT_LIST: Traits = { moments: ["after"], isPassing: false, fits: isRead };

export const KINDS: Readonly<Record<Kind, Traits>> = {
  408: EITHER,
  429: { moments: ["before"], isPassing: true },
  500: EITHER,
  502: EITHER,
  503: EITHER,
  504: EITHER,
  reset: EITHER,
  stall: EITHER,
  "cut-reply": { moments: ["after"], isPassing: true },
  late: { moments: ["before"], isPassing: true, fits: (request) => !isRead(request) && isSmall(request) },
  expiry: { moments: ["before"], isPassing: true, fits: ({ headers }) => headers.has("x-auth-token") },
  401: { moments: ["before"], isPassing: false },
  "proxy-404": { moments: ["before"], isPassing: false },
  "empty-list": SHORT_LIST,
  "cut-list": SHORT_LIST,
};

export const ALL_KINDS: readonly Kind[] = Object.keys(KINDS) as Kind[];
export const PASSING_KINDS: readonly Kind[] = ALL_KINDS.filter((kind) => KINDS[kind].isPassing);

export function fits(kind: Kind, request: Request): boolean {
  return KINDS[kind].fits?.(request) ?? true;
}

/** Nutanix's v3 API lists with a POST. */
function isRead({ method, url }: Request): boolean {
  if (method === "POST") return /^\/api\/nutanix\/v3\/.*\/list$/.test(new URL(url).pathname);
  return ["GET", "HEAD", "OPTIONS"].includes(method);
}

function isSmall({ headers }: Request): boolean {
  return !headers.has("transfer-encoding") && Number(headers.get("content-length")) <= MAX_LATE_BYTES;
}
