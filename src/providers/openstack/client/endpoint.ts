import { isRecord, parseJson } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import { type Answer, ApiError, bodyOf, unexpectedReply } from "./api-error.ts";
import { compareVersions, isMicroversion, microversionHeaders } from "./microversion.ts";
import type { ServiceFacts } from "./services.ts";
import type { Session } from "./session.ts";

/** A service's URL, taken apart. No part ends in a slash. */
export interface Address {
  /** What comes before the version. */
  readonly base: string;
  readonly version?: string;
  readonly project?: string;
}

export function addressOf(url: URL, facts: ServiceFacts): Address {
  const path = url.pathname.replace(/\/+$/, "");
  const pattern = facts.project
    ? /^(.*?)\/(v\d+(?:\.\d+)?)(?:\/(?!v\d+(?:\.\d+)?$)([^/]+))?$/
    : /^(.*)\/(v\d+(?:\.\d+)?)$/;
  const [, base = path, version, project] = pattern.exec(path) ?? [];
  return { base: url.origin + base, version, project };
}

/** Gives an address the version that we speak and, where a bare one needs it, the project. */
export function versioned(address: Address, facts: ServiceFacts, projectId: string | undefined): Address {
  if (address.version && facts.compatible?.test(address.version)) return address;
  const ownProject = facts.project === "expected" && projectId ? encodeURIComponent(projectId) : undefined;
  return { base: address.base, version: facts.version, project: address.project ?? ownProject };
}

/** One service in one region, with what has been learnt about it. */
export class Endpoint {
  /** The versioned root, without a final slash. */
  readonly root: string;
  /** The highest microversion, or `undefined` if there are none. */
  readonly newest: Shared<string | undefined> = new Shared("the service's versions", (signal) => this.#newest(signal));
  readonly extensions: Shared<ReadonlySet<unknown>> = new Shared("the service's extensions", (signal) =>
    this.#extensions(signal),
  );
  readonly #address: Address;
  readonly #facts: ServiceFacts;
  readonly #session: Session;

  constructor(address: Address, facts: ServiceFacts, session: Session) {
    this.root = [address.base, address.version, address.project].filter(Boolean).join("/");
    this.#address = address;
    this.#facts = facts;
    this.#session = session;
  }

  async #newest(signal: AbortSignal): Promise<string | undefined> {
    const { base, version } = this.#address;
    const word = this.#facts.microversionWord;
    // Octavia has no microversions, but lists each minor version that it has reached.
    if (!word) {
      const offered = versionsIn(await probe(this.#session, `${base}/`, signal)).map(({ id }) => String(id).slice(1));
      return offered.filter(isMicroversion).sort(compareVersions).at(-1);
    }

    for (const url of version ? [`${base}/${version}/`, `${base}/`] : []) {
      const offered = versionsIn(await probe(this.#session, url, signal));
      const own = offered.find(({ id }) => id === version || id === `${version}.0`);
      if (own) return [own.max_version, own.version].find(isMicroversion);
    }

    // With the version documents blocked, a service still says which version "latest" is.
    const answer = await probe(this.#session, `${this.root}/limits`, signal, microversionHeaders(word, "latest"));
    const { status, headers } = answer.reply;
    if (status === 401) throw new ApiError(answer);
    const echoed = [headers["openstack-api-version"]?.split(" ").at(-1), headers["x-openstack-nova-api-version"]];
    return echoed.filter(isMicroversion).sort(compareVersions).at(-1);
  }

  async #extensions(signal: AbortSignal): Promise<ReadonlySet<unknown>> {
    const url = new URL(`${this.root}/extensions`);
    const answer = await this.#session.send({ method: "GET", url, effect: "none", signal });
    if (answer.reply.status >= 300) {
      // A plain error, since the status says nothing of the object that the caller has in hand.
      throw new Error(`The network extensions could not be listed. ${new ApiError(answer).message}`);
    }
    const body = bodyOf(answer);
    if (!isRecord(body) || !Array.isArray(body.extensions)) throw unexpectedReply(answer, 'has no "extensions" list');
    return new Set(body.extensions.filter(isRecord).map((extension) => extension.alias));
  }
}

/** Whether a URL is the root at which a service lists its versions. */
export async function listsVersions(session: Session, base: string, signal: AbortSignal): Promise<boolean> {
  const body = parseJson((await probe(session, `${base}/`, signal)).reply.text);
  return isRecord(body) && body.versions !== undefined;
}

/** Reads what a cloud may choose to block. A passing failure is thrown, so that it is not remembered as a "no". */
async function probe(
  session: Session,
  url: string,
  signal: AbortSignal,
  headers?: Readonly<Record<string, string>>,
): Promise<Answer> {
  const request = { method: "GET", url: new URL(url), effect: "none", signal, headers } as const;
  const answer = await session.send({ ...request, keepRedirect: true });
  const { status } = answer.reply;
  if ((status >= 500 && status !== 501) || status === 408 || status === 429) throw new ApiError(answer);
  return answer;
}

function versionsIn({ reply }: Answer): Record<string, unknown>[] {
  const body = reply.status <= 300 ? parseJson(reply.text) : undefined;
  return isRecord(body) ? [body.version, body.versions].flat().filter(isRecord) : [];
}
