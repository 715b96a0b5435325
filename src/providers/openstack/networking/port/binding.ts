import { asStrings } from "../../metadata.ts";
import type { Port } from "../api.ts";

export interface Binding {
  readonly vnic_type: string;
  readonly host_id: string | null;
  readonly profile: string | null;
}

const MAX_PROFILE_LENGTH = 4095;

export function isJsonObject(text: string): string | undefined {
  if (text.length > 4 * MAX_PROFILE_LENGTH)
    return `is too long: Neutron stores at most ${MAX_PROFILE_LENGTH} characters`;
  const value = parse(text);
  return typeof value === "object" && value !== null && !Array.isArray(value) ? undefined : "must be a JSON object";
}

/** One spelling for each JSON object; an empty one is no profile. */
export function normalJson(text: string): string {
  const sortKeys = (_: string, value: unknown): unknown =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const normal = JSON.stringify(parse(text), sortKeys) ?? text;
  return normal === "{}" ? "" : normal;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Only what differs from `before` is sent, since most users may not set the host or the profile at all. */
export function encodeBinding(binding: Binding | undefined, before?: Binding): object {
  if (!binding) return {};
  const { vnic_type, host_id, profile } = binding;
  const isNewProfile = profile && normalJson(profile) !== normalJson(before?.profile ?? "");
  return {
    ...(vnic_type !== before?.vnic_type && { "binding:vnic_type": vnic_type }),
    ...(host_id && host_id !== before?.host_id && { "binding:host_id": host_id }),
    ...(isNewProfile && { "binding:profile": JSON.parse(profile) }),
  };
}

export function decodeBinding(
  port: Port,
): (Partial<Binding> & { vif_type?: string; vif_details?: Record<string, string> })[] | undefined {
  if (port["binding:vnic_type"] === undefined) return undefined;
  const [profile, details] = [port["binding:profile"], port["binding:vif_details"]];
  return [
    {
      vnic_type: port["binding:vnic_type"],
      host_id: port["binding:host_id"],
      profile: profile === undefined ? undefined : normalJson(JSON.stringify(profile ?? {})),
      vif_type: port["binding:vif_type"],
      vif_details: details === undefined ? undefined : asStrings(details ?? {}),
    },
  ];
}
