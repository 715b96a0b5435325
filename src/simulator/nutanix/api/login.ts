import { randomUUID } from "node:crypto";
import { PrismError } from "./errors.ts";

export const USER: { readonly id: string; readonly name: string } = {
  id: "00000000-0000-0000-0000-000000000000",
  name: "admin",
};
export const PASSWORD: string = "simulated-password";
const API_KEY = "simulated-api-key";

const COOKIE = "NTNX_IGW_SESSION";
const SESSION_SECONDS = 15 * 60;

export class Sessions {
  #current = { token: "", expires: 0 };
  #previous = this.#current;

  /** Throws a 401, or returns the headers that the reply gains. Credentials win over a cookie. */
  admit(headers: Headers): Record<string, string> {
    const key = headers.get("x-ntnx-api-key");
    const authorization = headers.get("authorization");
    if (key === API_KEY) return {};
    if (key === null && authorization === `Basic ${btoa(`${USER.name}:${PASSWORD}`)}`) return this.#open();
    if (key === null && authorization === null && this.#isOpen(headers.get("cookie") ?? "")) return {};
    throw new PrismError(401, "AUTHENTICATION_REQUIRED", "Authentication required.");
  }

  /** Logins share a session until it is half spent, so only two are ever alive. */
  #open(): Record<string, string> {
    const now = Date.now();
    if (this.#current.expires - now < SESSION_SECONDS * 500) {
      this.#previous = this.#current;
      this.#current = { token: randomUUID(), expires: now + SESSION_SECONDS * 1000 };
    }
    const seconds = Math.floor((this.#current.expires - now) / 1000);
    return { "set-cookie": `${COOKIE}=${this.#current.token}; Max-Age=${seconds}; Path=/; HttpOnly` };
  }

  #isOpen(header: string): boolean {
    const cookies = header.split(";").map((cookie) => cookie.trim());
    return [this.#current, this.#previous].some(
      ({ token, expires }) => Date.now() < expires && cookies.includes(`${COOKIE}=${token}`),
    );
  }
}
