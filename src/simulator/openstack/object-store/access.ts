import { createHmac } from "node:crypto";
import type { Call } from "../api/call.ts";
import type { Account, Container } from "./state.ts";
import { refusal } from "./wire.ts";

/** A request's path, unescaped and taken apart. What it does not reach is empty. */
export interface Target {
  readonly account: string;
  readonly container: string;
  readonly object: string;
}

const DIGESTS: Readonly<Record<number, string>> = { 40: "sha1", 64: "sha256", 128: "sha512" };

/** Refuses a request, or says whether it comes from the account's owner. Nobody is a reseller administrator. */
export function admit(call: Call, target: Target, account: Account | undefined): { isOwner: boolean } {
  const { caller, query } = call;
  const container = account?.containers.get(target.container);
  if (query.has("temp_url_sig")) {
    if (!target.object || !isSigned(call, target, account, container)) throw refusal(401);
    return { isOwner: false };
  }
  if (target.account === `AUTH_${caller.projectId}` && caller.roles.includes("member")) return { isOwner: true };
  if (container && isGranted(call, target, container)) return { isOwner: false };
  throw refusal(caller.userId ? 403 : 401);
}

function isGranted({ request, caller }: Call, { object }: Target, { headers }: Container): boolean {
  const isRead = request.method === "GET" || request.method === "HEAD";
  if (!isRead && !object) return false;
  const rules = headers[isRead ? "x-container-read" : "x-container-write"]?.split(",") ?? [];
  if (rules.includes(".r:*") && (object || rules.includes(".rlistings"))) return true;
  const names = [caller.projectId, "*"].flatMap((project) => [`${project}:${caller.userId}`, `${project}:*`]);
  return caller.userId !== "" && names.some((name) => rules.includes(name));
}

function isSigned({ request, query }: Call, target: Target, account?: Account, container?: Container): boolean {
  const signature = query.get("temp_url_sig") ?? "";
  const expires = Number(query.get("temp_url_expires"));
  const digest = DIGESTS[signature.length];
  if (!digest || !(expires * 1000 >= Date.now())) return false;

  const keys = ["temp-url-key", "temp-url-key-2"].flatMap((name) => [
    account?.headers[`x-account-meta-${name}`],
    container?.headers[`x-container-meta-${name}`],
  ]);
  const methods = request.method === "HEAD" ? ["HEAD", "GET", "PUT", "POST"] : [request.method];
  const path = `/v1/${target.account}/${target.container}/${target.object}`;
  const sign = (key: string, method: string) =>
    createHmac(digest, Buffer.from(key, "latin1")).update(`${method}\n${expires}\n${path}`).digest("hex");
  return keys.some((key) => key && methods.some((method) => sign(key, method) === signature));
}
