// The requests of a login, and what Keystone's reply says of the token.
import { type Headers, isRecord, parseJson, type Request } from "../../../http/message.ts";
import { urlOf } from "../../../http/paths.ts";
import type { Transport } from "../../../http/transport.ts";
import type { Login } from "../auth/login.ts";
import { type Answer, ApiError, bodyOf, unexpectedReply } from "./api-error.ts";
import type { CatalogEntry, Identity, Named } from "./cloud.ts";
import { accessTokenFor, Refusal } from "./identity-provider.ts";

const checkCredentials = "Check the password, secret or token, the names, and that the user has a role there.";
const checkAuthUrl = "Check that auth_url is the URL of Keystone v3.";
const TOKENS = ["auth", "tokens"];

/** `keystone` is the versioned root. Wrong credentials are thrown as a `Refusal`. */
export async function logIn(
  login: Login,
  keystone: string,
  transport: Transport,
  signal: AbortSignal,
): Promise<Identity> {
  const failure = (cause: string): string => `Could not log in ${login.who}.\n${cause}`;

  async function ask(method: string, path: readonly string[], headers: Headers, auth?: object): Promise<Identity> {
    const url = urlOf(keystone, path);
    const json = auth && { auth };
    const request: Request = {
      method,
      url,
      effect: "none",
      signal,
      headers: { accept: "application/json", ...headers },
      json,
    };
    const answer = { request, reply: await transport.send(request) };
    const { status } = answer.reply;
    if (status < 300) return identityOf(answer, headers["x-subject-token"] ?? answer.reply.headers["x-subject-token"]);

    // Keystone says 404 of a token or an application credential that it does not know.
    const isRefusal = status === 401 || new ApiError(answer).isNotFound;
    const advice = isRefusal ? checkCredentials : status === 404 || status === 405 ? checkAuthUrl : undefined;
    // No ApiError, so that nobody takes its status for that of the call that needed the login.
    const message = failure(lackingMethods(answer) ?? new ApiError(answer, advice).message);
    throw isRefusal ? new Refusal(message) : new Error(message);
  }

  if ("auth" in login) return ask("POST", TOKENS, {}, login.auth);
  if ("givenToken" in login) {
    return ask("GET", TOKENS, { "x-auth-token": login.givenToken, "x-subject-token": login.givenToken });
  }

  const { identityProvider, protocol, access } = login.federation;
  const accessToken =
    typeof access === "string"
      ? access
      : await accessTokenFor(access, transport, signal).catch((error: Error) => {
          throw Object.assign(error, { message: failure(error.message) });
        });
  const path = ["OS-FEDERATION", "identity_providers", identityProvider, "protocols", protocol, "auth"];
  const unscoped = await ask("POST", path, { authorization: `Bearer ${accessToken}` });
  if (!login.scope) return unscoped;
  return ask(
    "POST",
    TOKENS,
    {},
    { identity: { methods: ["token"], token: { id: unscoped.token } }, scope: login.scope },
  );
}

/** Keystone answers a login that is right, but too little for the user's rules, with a receipt. */
function lackingMethods({ reply }: Answer): string | undefined {
  const body = parseJson(reply.text);
  const rules = isRecord(body) && Array.isArray(body.required_auth_methods) ? body.required_auth_methods : [];
  if (!reply.headers["openstack-auth-receipt"]) return undefined;
  const choices = rules.map((rule) => [rule].flat().sort().join(" and ")).join(", or ");
  return `This user must log in with ${choices || "more than one method"}. For totp, set passcode or totp_secret.`;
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
