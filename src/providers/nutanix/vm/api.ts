import type { Kind } from "../client/index.ts";
import type { Body } from "../wire.ts";

/** A VM as Prism returns it. The schema reads its fields. */
export type Vm = Body;

export const vms: Kind<Vm> = {
  noun: "VM",
  namespace: "vmm",
  path: ["ahv", "config", "vms"],
  rel: "vmm:ahv:config:vm",
  listed: true,
};

/** The `$objectType` of a part of a VM. */
export function typeName(name: string): string {
  return `vmm.v4.ahv.config.${name}`;
}
