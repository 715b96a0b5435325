import type { Environment } from "../../../http/message.ts";
import { parseHttpUrl } from "../../../http/url.ts";
import { ArgumentError } from "../../../sdk/index.ts";
import { credentialsPath, readProfiles } from "./credentials-file.ts";

export interface LoginSettings {
  readonly host: string | null;
  readonly token: string | null;
  readonly profile: string | null;
  readonly config_dir: string | null;
}

export interface Login {
  readonly host: URL;
  readonly token: string;
}

/** The provider's block goes before the environment, and there `OXIDE_PROFILE` goes before the other two variables. */
export function resolveLogin(settings: LoginSettings, env: Environment): Login {
  const isExplicit = Boolean(settings.host || settings.token);
  if (isExplicit && settings.profile) throw new ArgumentError("profile", "Set profile, or host and token, not both.");
  const profile = isExplicit ? undefined : settings.profile || env.OXIDE_PROFILE;
  if (profile) return loginOfProfile(profile, credentialsPath(env, settings.config_dir));

  const host = settings.host || env.OXIDE_HOST;
  const token = settings.token || env.OXIDE_TOKEN;
  if (!host || !token) {
    throw new Error(
      `There is no ${host ? "token" : "host"}. Set host and token, or OXIDE_HOST and OXIDE_TOKEN, ` +
        "or name a profile of the oxide command in profile or OXIDE_PROFILE.",
    );
  }
  return {
    host: parseHost(host, settings.host ? "host" : "OXIDE_HOST"),
    token: parseToken(token, settings.token ? "token" : "OXIDE_TOKEN"),
  };
}

function loginOfProfile(name: string, path: string): Login {
  const profiles = readProfiles(path);
  const profile = profiles.get(name);
  if (!profile) {
    const known = [...profiles.keys()].sort().join(", ") || "none";
    throw new Error(`${path} has no profile ${JSON.stringify(name)}. Its profiles are: ${known}.`);
  }
  const place = `In ${path}, profile.${name}`;
  if (!profile.host || !profile.token) throw new Error(`${place} has no ${profile.host ? "token" : "host"}.`);
  return { host: parseHost(profile.host, `${place}.host`), token: parseToken(profile.token, `${place}.token`) };
}

/** Neither this nor `parseToken` quotes a value: the two may have been swapped. */
function parseHost(text: string, source: string): URL {
  const url = parseHttpUrl(text.includes("://") ? text.trim() : `https://${text.trim()}`);
  if (!url || url.username || url.search || url.hash || url.hostname.startsWith("oxide-token-")) {
    throw new Error(`${source} must be the silo's URL, such as https://silo.sys.example.com.`);
  }
  return url;
}

function parseToken(text: string, source: string): string {
  if (!/^[!-~]+$/.test(text.trim())) throw new Error(`${source} holds a space or a character that no token has.`);
  return text.trim();
}
