import type { Update, Values } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { act, awaitServer } from "../server-state.ts";
import type { InstanceSchema } from "./schema.ts";

export function passwordIn(config: Values<InstanceSchema>): string | null {
  return config.admin_pass || config.admin_pass_wo || null;
}

export async function changePassword(cloud: Cloud, update: Update<InstanceSchema>): Promise<void> {
  const { prior, values, config, changed, save } = update;
  const adminPass = passwordIn(config);
  if (!adminPass || !changed.has(config.admin_pass ? "admin_pass" : "admin_pass_wo_version")) return;
  await act(cloud, prior.id, { changePassword: { adminPass } }, "repeatable");
  await awaitServer(cloud, prior.id, "take the password", ({ status }) => status !== "ERROR");
  save({ admin_pass: values.admin_pass, admin_pass_wo_version: values.admin_pass_wo_version });
}
