import { isRecord, type Request } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import type { Transport } from "../../../http/transport.ts";
import type { Configuration } from "../auth/configuration.ts";
import { loginFor } from "../auth/credentials.ts";
import { type Answer, ApiError, bodyOf, unexpectedReply } from "./api-error.ts";
import type { CatalogEntry, Identity, Named } from "./cloud.ts";

/** For one request. A new token can expire in its turn while the request waits to be repeated. */
const mostRenewals = 3;
const acceptJson = { accept: "application/json" };
const checkCredentials = "Check the password, secret or token, the names, and that the user has a role there.";
const checkAuthUrl = "Check that auth_url is the URL of Keystone v3.";

/** The login that all of a provider's operations share. */
export class Session {
  /** Keystone's versioned root, without a final slash. */
  readonly keystone: string;
  readonly #configuration: Configuration;
  readonly #transport: Transport;
  readonly #identity = new Shared("the login", (signal) => this.#logIn(signal));
  #refusal: Error | undefined;

  constructor(configuration: Configuration, transport: Transport) {
    this.keystone = `${configuration.authUrl.replace(/(\/v3(\.\d+)?(\/auth\/tokens)?)?\/*$/, "")}/v3`;
    this.#configuration = configuration;
    this.#transport = transport;
  }

  identity(signal: AbortSignal): Promise<Identity> {
    return this.#identity.get(signal);
  }

  /** Sends a request with the token. A 401 comes before any effect, so it is safe to repeat with a new one. */
  async send(bare: Request): Promise<Answer> {
    const sendAs = async ({ token }: Identity) => {
      const request = { ...bare, headers: { ...acceptJson, ...bare.headers, "x-auth-token": token } };
      return { request, reply: await this.#transport.send(request) };
    };
    let identity = await this.identity(bare.signal);
    for (let renewals = 0; ; renewals++) {
      const answer = await sendAs(identity);
      if (answer.reply.status !== 401 || !this.#configuration.allowReauth || renewals >= mostRenewals) return answer;

      this.#identity.forget(identity);
      const renewed = await this.identity(bare.signal);
      if (renewed.token === identity.token) return answer;
      identity = renewed;
    }
  }

  async #logIn(signal: AbortSignal): Promise<Identity> {
    // Keystone can lock an account after a few wrong passwords, so one is tried only once.
    if (this.#refusal) throw this.#refusal;

    const login = loginFor(this.#configuration.credentials);
    const common = { url: new URL(`${this.keystone}/auth/tokens`), effect: "none", signal } as const;
    const request: Request =
      login.givenToken === undefined
        ? { ...common, method: "POST", headers: acceptJson, json: { auth: login.auth } }
        : {
            ...common,
            method: "GET",
            headers: { ...acceptJson, "x-auth-token": login.givenToken, "x-subject-token": login.givenToken },
          };
    const answer = { request, reply: await this.#transport.send(request) };

    const { status, headers } = answer.reply;
    if (status >= 300) {
      // Keystone says 404 of a token or an application credential that it does not know.
      const isRefusal = status === 401 || new ApiError(answer).isNotFound;
      const advice = isRefusal ? checkCredentials : status === 404 || status === 405 ? checkAuthUrl : undefined;
      // No ApiError, so that nobody takes its status for that of the call that needed the login.
      const error = new Error(`Could not log in ${login.who}.\n${new ApiError(answer, advice).message}`);
      if (isRefusal) this.#refusal = error;
      throw error;
    }
    return identityOf(answer, login.givenToken ?? headers["x-subject-token"]);
  }
}

function identityOf(answer: Answer, token: string | undefined): Identity {
  const body = bodyOf(answer);
  const facts = isRecord(body) && isRecord(body.token) ? body.token : {};
  const user = ownedOf(facts.user);
  if (!token || !user) throw unexpectedReply(answer, "holds no Keystone token");
  return {
    token,
    user,
    project: ownedOf(facts.project),
    domain: namedOf(facts.domain),
    roles: recordsOf(facts.roles).flatMap((role) => namedOf(role) ?? []),
    catalog: recordsOf(facts.catalog).map(catalogEntryOf),
  };
}

function catalogEntryOf(entry: Record<string, unknown>): CatalogEntry {
  return {
    id: textOf(entry.id),
    name: textOf(entry.name),
    type: textOf(entry.type) ?? "",
    endpoints: recordsOf(entry.endpoints).map((endpoint) => ({
      id: textOf(endpoint.id),
      interface: textOf(endpoint.interface) ?? "",
      region: textOf(endpoint.region),
      region_id: textOf(endpoint.region_id),
      url: textOf(endpoint.url) ?? "",
    })),
  };
}

function namedOf(value: unknown): Named | undefined {
  return isRecord(value) ? { id: textOf(value.id) ?? "", name: textOf(value.name) ?? "" } : undefined;
}

function ownedOf(value: unknown): Identity["project"] {
  const named = namedOf(value);
  return named && isRecord(value) ? { ...named, domain: namedOf(value.domain) } : undefined;
}

function recordsOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
