import type { Environment } from "../../../http/message.ts";
import { parseHttpUrl } from "../../../http/url.ts";

export interface LoginSettings {
  readonly host: string | null;
  readonly token: string | null;
}

export async function resolveLogin(settings: LoginSettings, env: Environment): Promise<{ host: URL; token: string }> {
  const host = parseHttpUrl(settings.host || env.OXIDE_HOST || "");
  const token = settings.token || env.OXIDE_TOKEN;
  if (!host || !token) throw new Error("Set host and token, or OXIDE_HOST and OXIDE_TOKEN.");
  return { host, token };
}
