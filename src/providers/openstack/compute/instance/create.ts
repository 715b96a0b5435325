import { ArgumentError, type Creation, type Values } from "../../../../sdk/index.ts";
import type { Cloud, Need } from "../../client/index.ts";
import { servers } from "../api.ts";
import { awaitServer } from "../server-state.ts";
import { claimBootInterfaces, firstAddress, resolveNetworks } from "./apply-interfaces.ts";
import { blockDeviceNeeds, bootPosition, encodeBlockDevices, isVolume } from "./block-devices.ts";
import { resolveFlavor, resolveImage } from "./flavor-and-image.ts";
import { portsOf } from "./interfaces.ts";
import { hostnameNeed, putTags, TAGS } from "./labels.ts";
import { notesIn } from "./notes.ts";
import { passwordIn } from "./password.ts";
import { setPowerState } from "./power.ts";
import type { InstanceSchema, Interface } from "./schema.ts";
import { changeSecurityGroups } from "./security-groups.ts";
import { encodeUserData } from "./user-data.ts";

type Instance = Values<InstanceSchema>;

export async function createInstance(cloud: Cloud, creation: Creation<InstanceSchema>): Promise<void> {
  const { values, config, memory, save } = creation;
  const [flavorRef, imageRef, interfaces] = await Promise.all([
    resolveFlavor(cloud, values),
    chooseImage(cloud, values),
    resolveNetworks(cloud, values.network),
  ]);
  const tagsAtBoot = Boolean(values.tags?.length) && (await cloud.supports("compute", "2.52"));
  const needs = bootNeeds(values, tagsAtBoot);
  await requireTags(cloud, values);

  const server = {
    ...bootFields({ ...values, user_data: config.user_data, admin_pass: passwordIn(config) }),
    flavorRef,
    imageRef,
    block_device_mapping_v2: encodeBlockDevices(values.block_device, imageRef),
    networks: encodeNetworks(interfaces, values.network_mode, needs),
    tags: tagsAtBoot ? values.tags : undefined,
  };
  const { id } = await cloud.create(servers, server, { needs, beside: encodeHints(values.scheduler_hints) });
  save({ id, flavor_id: flavorRef, image_id: imageRef || undefined });
  const notes = notesIn(memory);
  notes.placement = { availability_zone: values.availability_zone, hypervisor_hostname: values.hypervisor_hostname };
  notes.groupsUnset = config.security_groups === null;

  const booted = await awaitServer(cloud, id, "boot", ({ status }) => status !== "ERROR", { status: "BUILD" });
  cloud.keep(servers, id, booted);
  const blocks = await claimBootInterfaces(cloud, booted, interfaces, creation);
  // Nova puts `default` in place of an empty list, and puts no group on an existing port.
  const groups = values.security_groups;
  if (groups && (groups.length === 0 || interfaces.every((block) => block.port))) {
    const fresh = blocks.flatMap(({ port }) => (port && !notes.claims?.[port]?.given ? port : []));
    const attached = await portsOf(cloud, booted);
    await changeSecurityGroups(cloud, { blocks, attached, before: [], after: groups, fresh }, creation);
  }
  if (values.tags?.length && !tagsAtBoot) await putTags(cloud, id, values.tags);
  if (values.power_state.toUpperCase() !== booted.status) await setPowerState(cloud, id, values.power_state);
}

/** "" tells Nova to boot from a volume. */
async function chooseImage(cloud: Cloud, values: Instance): Promise<string> {
  const boot = values.block_device[bootPosition(values.block_device)];
  if (boot && isVolume(boot)) return "";
  const id = (await resolveImage(cloud, values)) ?? boot?.uuid;
  if (!id) throw new ArgumentError("image_name", "Set image_name or image_id, or give a block_device to boot from.");
  return id;
}

function bootFields(values: Instance): object {
  const fields = {
    name: values.name,
    hostname: values.hostname,
    key_name: values.key_pair,
    adminPass: values.admin_pass,
    user_data: values.user_data && encodeUserData(values.user_data),
    config_drive: values.config_drive,
    metadata: values.metadata,
    availability_zone: values.availability_zone || values.availability_zone_hints,
    hypervisor_hostname: values.hypervisor_hostname,
    security_groups: values.security_groups?.map((name) => ({ name })),
    personality: encodePersonality(values.personality),
  };
  return withoutEmpty(fields);
}

export function encodePersonality(files: Instance["personality"]): object[] {
  return files.map(({ file, content }) => ({ path: file, contents: Buffer.from(content).toString("base64") }));
}

function withoutEmpty(fields: object): object {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)),
  );
}

function bootNeeds(values: Instance, tagsAtBoot: boolean): Need[] {
  const needs = [
    ...(values.network_mode ? [{ microversion: "2.37", feature: "network_mode" }] : []),
    ...(tagsAtBoot ? [{ microversion: "2.52", feature: "tags" }] : []),
    ...blockDeviceNeeds(values.block_device),
    ...(values.hypervisor_hostname ? [{ microversion: "2.74", feature: "hypervisor_hostname" }] : []),
    ...(values.hostname ? [hostnameNeed(values.hostname)] : []),
  ];
  const clash = values.personality.length > 0 && needs.find(({ microversion }) => !hasPersonality(microversion));
  if (clash) {
    throw new ArgumentError(
      "personality",
      `No version of Nova's API has both personality and ${clash.feature}. Use user_data.`,
    );
  }
  return needs;
}

function hasPersonality(microversion: string): boolean {
  return Number(microversion.split(".")[1]) < 57;
}

/** Fails before the boot, rather than leave a tainted server. */
async function requireTags(cloud: Cloud, { tags }: Instance): Promise<void> {
  if (tags?.length && !(await cloud.supports("compute", TAGS.microversion))) {
    throw new ArgumentError("tags", `tags needs compute microversion ${TAGS.microversion}, which is not available.`);
  }
}

function encodeNetworks(interfaces: readonly Interface[], mode: string | null, needs: readonly Need[]): unknown {
  if (interfaces.length > 0) {
    return interfaces.map((block) =>
      block.port ? { port: block.port } : { uuid: block.uuid, fixed_ip: firstAddress(block) },
    );
  }
  // Every microversion that a boot can need is 2.37 or later, and those want to be told.
  return mode || (needs.length > 0 ? "auto" : undefined);
}

function encodeHints(blocks: Instance["scheduler_hints"]): object {
  const hints = blocks.map(({ query, build_near_host_ip, additional_properties, ...plain }) => {
    const [host, length] = build_near_host_ip?.split("/") ?? [];
    return withoutEmpty({
      ...plain,
      query: query?.length && JSON.stringify(query),
      build_near_host_ip: host,
      cidr: length && `/${length}`,
      ...additional_properties,
    });
  });
  return hints.length > 0 ? { "os:scheduler_hints": Object.assign({}, ...hints) } : {};
}
