// Gets an access token from an OpenID Connect provider.
import { isRecord, parseJson, type Reply, type Request } from "../../../http/message.ts";
import { redactText, secretsOf, showUrl } from "../../../http/redact.ts";
import type { Transport } from "../../../http/transport.ts";
import { basicAuthorization, parseHttpUrl } from "../../../http/url.ts";
import type { Grant } from "../auth/federation.ts";

const acceptJson = { accept: "application/json" };
const longestReason = 500;

/** The credentials were judged and found wrong. To try them again could lock the account. */
export class Refusal extends Error {}

export async function accessTokenFor(grant: Grant, transport: Transport, signal: AbortSignal): Promise<string> {
  const { endpoint, clientId, clientSecret, tokenField } = grant;
  const url = "token" in endpoint ? endpoint.token : await discover(endpoint.discovery, transport, signal);
  // RFC 6749 has both parts encoded before they are joined.
  const authorization =
    clientSecret &&
    basicAuthorization({ username: encodeURIComponent(clientId), password: encodeURIComponent(clientSecret) });
  const form = { ...grant.form, client_id: clientId };
  const request: Request = {
    method: "POST",
    url,
    effect: "none",
    signal,
    headers: { ...acceptJson, authorization },
    form,
  };
  const reply = await transport.send(request);

  const body = objectIn(reply);
  if (reply.status >= 300) {
    const words = [body.error, body.error_description].filter((text) => typeof text === "string").join(": ");
    const reason = redactText(words, [...secretsOf(request), clientSecret ?? ""]).replace(/[\s\p{Cc}]+/gu, " ");
    const message = `POST ${showUrl(url)} failed with status ${reply.status}${reason && `: ${reason.slice(0, longestReason)}`}`;
    if (reply.status !== 400 && reply.status !== 401) throw new Error(message);
    throw new Refusal(
      `${message}\nCheck the client's id and secret, the user's password, and that the client may use this grant.`,
    );
  }
  const token = body[tokenField];
  if (typeof token === "string" && /^[!-~]+$/.test(token)) return token;
  throw new Error(`POST ${showUrl(url)} answered with no ${tokenField}. Check the URL and access_token_type.`);
}

async function discover(url: URL, transport: Transport, signal: AbortSignal): Promise<URL> {
  const reply = await transport.send({ method: "GET", url, effect: "none", signal, headers: acceptJson });
  const { token_endpoint } = objectIn(reply);
  const endpoint = reply.status < 300 && typeof token_endpoint === "string" ? parseHttpUrl(token_endpoint) : undefined;
  if (!endpoint) {
    throw new Error(
      `GET ${showUrl(url)} answered ${reply.status}, and names no token endpoint. ` +
        "discovery_endpoint usually ends in /.well-known/openid-configuration.",
    );
  }
  if (url.protocol === "https:" && endpoint.protocol !== "https:") {
    throw new Error(
      `${showUrl(url)} names a token endpoint without TLS. To send secrets there, set access_token_endpoint.`,
    );
  }
  return endpoint;
}

function objectIn({ text }: Reply): Record<string, unknown> {
  const body = parseJson(text);
  return isRecord(body) ? body : {};
}
