/** The body of `POST /servers`. */
import { isObject, type JsonObject } from "../../../core/json.ts";
import type { Call } from "../../api/call.ts";
import { forbidden } from "../../api/errors.ts";
import type { Microversion } from "../../api/microversion.ts";
import {
  anything,
  array,
  boolean,
  integer,
  nullable,
  object,
  oneOf,
  openObject,
  type Schema,
  string,
  unwrap,
  uuid,
} from "../../api/schema.ts";
import type { Metadata } from "../model.ts";
import * as field from "../schemas.ts";

export interface NetworkRequest {
  readonly uuid?: string;
  readonly port?: string | null;
  readonly fixed_ip?: string;
  readonly tag?: string;
}

export interface DeviceRequest {
  readonly source_type?: "volume" | "image" | "snapshot" | "blank";
  readonly destination_type?: "local" | "volume";
  readonly uuid?: string;
  readonly boot_index?: number | null;
  readonly volume_size?: number;
  readonly volume_type?: string | null;
  readonly guest_format?: string;
  readonly delete_on_termination?: boolean;
  readonly tag?: string;
}

export interface BootRequest {
  readonly name: string;
  readonly flavorRef: string;
  readonly imageRef?: string;
  readonly description?: string | null;
  readonly hostname?: string;
  readonly adminPass?: string;
  readonly key_name?: string;
  readonly user_data?: string;
  readonly config_drive?: boolean;
  readonly accessIPv4?: string;
  readonly accessIPv6?: string;
  readonly "OS-DCF:diskConfig"?: string;
  readonly metadata?: Metadata;
  readonly tags?: readonly string[];
  readonly availability_zone?: string;
  readonly host?: string;
  readonly hypervisor_hostname?: string;
  readonly min_count?: number;
  readonly max_count?: number;
  readonly networks?: readonly NetworkRequest[] | "auto" | "none";
  readonly security_groups?: readonly { readonly name?: string }[];
  readonly block_device_mapping?: readonly unknown[];
  readonly block_device_mapping_v2?: readonly DeviceRequest[];
}

const MAX_FILES = 5;
const MAX_FILE_BYTES = 10_240;

/** Files to inject. They are checked and dropped, since nothing boots. */
export const personality: Schema<unknown> = (value, name) => {
  const files = array(object({ path: string(), contents: field.base64 }))(value, name);
  if (files.length > MAX_FILES) throw forbidden("Personality file limit exceeded");
  if (files.some(({ contents = "" }) => Buffer.from(contents, "base64").length > MAX_FILE_BYTES)) {
    throw forbidden("Personality file content too long");
  }
  return files;
};

export function readBootRequest({ body, version }: Call): BootRequest {
  const shape = {
    ...field.commonFields,
    flavorRef: field.flavorRef,
    imageRef: (value: unknown, name: string) => (value === "" ? value : uuid(value, name)),
    adminPass: string({ max: Infinity }),
    metadata: field.metadata,
    key_name: field.name,
    user_data: field.userData,
    config_drive: boolean,
    availability_zone: field.name,
    min_count: integer(1),
    max_count: integer(1),
    networks: networksSchema(version),
    security_groups: array(object({ name: field.name })),
    block_device_mapping: array(anything),
    block_device_mapping_v2: array(deviceSchema(version)),
    ...version.before("2.57", { personality }),
    ...version.since("2.19", { description: field.description }),
    ...version.since("2.52", { tags: field.tags }),
    ...version.since("2.74", { host: string({ min: 1 }), hypervisor_hostname: string({ min: 1 }) }),
    ...version.since("2.90", { hostname: field.hostname(version.atLeast("2.94")) }),
  };
  const schema = version.atLeast("2.37")
    ? object(shape, "name", "flavorRef", "networks")
    : object(shape, "name", "flavorRef");
  return unwrap(body, "server", schema);
}

function networksSchema(version: Microversion): Schema<NonNullable<BootRequest["networks"]>> {
  // Device tags came in 2.32, were lost by accident, and came back in 2.42.
  const hasTags = version.atLeast("2.42") || (version.atLeast("2.32") && !version.atLeast("2.37"));
  const tagged = hasTags ? version.since("2.32", { tag: field.tag }) : {};
  const list = array(object({ uuid: string(), port: nullable(uuid), fixed_ip: field.ipAddress, ...tagged }));
  return (value, name) =>
    typeof value === "string" && version.atLeast("2.37") ? oneOf("none", "auto")(value, name) : list(value, name);
}

function deviceSchema(version: Microversion): Schema<DeviceRequest> {
  const hasTags = version.atLeast("2.42") || String(version) === "2.32";
  return object({
    source_type: oneOf("volume", "image", "snapshot", "blank"),
    destination_type: oneOf("local", "volume"),
    uuid: string({ min: 1 }),
    boot_index: nullable(integer(-(2 ** 31))),
    volume_size: integer(1),
    delete_on_termination: boolean,
    guest_format: string(),
    device_name: string({ min: 1, pattern: /^[a-zA-Z0-9._\-/]*$/ }),
    device_type: string(),
    disk_bus: string(),
    no_device: anything,
    ...(hasTags ? { tag: field.tag } : {}),
    ...version.since("2.67", { volume_type: nullable(string()) }),
  }) as Schema<DeviceRequest>;
}

const serverIds: Schema<unknown> = (value, name) => array(uuid)(Array.isArray(value) ? value : [value], name);
const hintsSchema = openObject({
  group: uuid,
  same_host: serverIds,
  different_host: serverIds,
  build_near_host_ip: field.ipAddress,
  cidr: string({ pattern: /^\/[0-9a-f.:]+$/ }),
});

/** The hints as Nova stores them, each as a list. Only `group` has an effect, as with Nova's default filters. */
export function readSchedulerHints({ body }: Call): { hints: JsonObject; groupId: string | undefined } {
  const given = (isObject(body) && (body["os:scheduler_hints"] ?? body["OS-SCH-HNT:scheduler_hints"])) || {};
  const { group } = hintsSchema(given, "os:scheduler_hints");
  const lists = Object.entries(given).map(([name, value]) => [name, Array.isArray(value) ? value : [value]]);
  return { hints: Object.fromEntries(lists), groupId: group };
}
