import type { Request } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import type { Transport } from "../../../http/transport.ts";
import type { Configuration } from "../auth/configuration.ts";
import { loginFor } from "../auth/login.ts";
import type { Answer } from "./api-error.ts";
import type { Identity } from "./cloud.ts";
import { Refusal } from "./identity-provider.ts";
import { logIn } from "./log-in.ts";

/** For one request. A new token can expire in its turn while the request waits to be repeated. */
const mostRenewals = 3;
const acceptJson = { accept: "application/json" };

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
    try {
      return await logIn(login, this.keystone, this.#transport, signal);
    } catch (error) {
      if (error instanceof Refusal) this.#refusal = error;
      throw error;
    }
  }
}
