// Access rules are made and removed through actions on their share, and read as the cloud's microversion allows.
import type { Call, Cloud, Kind, Need } from "../client/index.ts";
import { unlessGone } from "../errors.ts";
import { type AccessRule, presentNames, service, shares } from "./api.ts";

/** It gives rules URLs of their own, and removes the action that listed them. */
const OWN_URLS = "2.45";

export const accessRules: Kind<AccessRule> = {
  service,
  noun: "access rule",
  path: ["share-access-rules"],
  singular: "access",
  plural: "access_list",
  readWith: [OWN_URLS],
};

export async function rulesOf(cloud: Cloud, share_id: string): Promise<AccessRule[]> {
  if (await cloud.supports(service, OWN_URLS)) return cloud.list(accessRules, { query: { share_id } });
  const call = { body: { access_list: null }, repeatable: true };
  // 2.21 adds the key.
  return (await actOnRules<{ access_list: AccessRule[] }>(cloud, share_id, call, ["2.21", "2.28"])).access_list;
}

export async function findRule(cloud: Cloud, shareId: string, id: string): Promise<AccessRule | undefined> {
  if (await cloud.supports(service, OWN_URLS)) return cloud.find(accessRules, id);
  const rules = await rulesOf(cloud, shareId).catch(unlessGone);
  return rules?.find((rule) => rule.id === id);
}

export async function allowAccess(cloud: Cloud, shareId: string, fields: object, needs: Need[]): Promise<AccessRule> {
  const call = { body: { allow_access: fields }, needs };
  // Before 2.28, one failed rule bars every new one.
  return (await actOnRules<{ access: AccessRule }>(cloud, shareId, call, ["2.28"])).access;
}

export async function denyAccess(cloud: Cloud, shareId: string, access_id: string): Promise<void> {
  const call = { body: { deny_access: { access_id } }, repeatable: true };
  // Before 2.74, a share in error keeps its rules.
  await actOnRules(cloud, shareId, call, ["2.74"]).catch(unlessGone);
}

/** `wishes` are microversions to use if the cloud has them. */
async function actOnRules<T>(
  cloud: Cloud,
  shareId: string,
  call: Pick<Call, "body" | "needs" | "repeatable">,
  wishes: readonly string[],
): Promise<T> {
  const feature = "an access rule";
  const needs = [presentNames(feature), ...(call.needs ?? [])];
  for (const microversion of wishes) {
    if (await cloud.supports(service, microversion)) needs.push({ microversion, feature });
  }
  return cloud.call<T>(service, { ...call, method: "POST", path: [...shares.path, shareId, "action"], needs });
}
