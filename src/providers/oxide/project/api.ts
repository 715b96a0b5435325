import type { Kind, Named } from "../client/index.ts";
import type { Timed } from "../fields.ts";

export interface Plain extends Named, Timed {}

export interface Snapshot extends Plain {
  readonly state?: string;
  readonly size?: number;
}

export interface Image extends Plain {
  /** Absent from an image that belongs to the silo. */
  readonly project_id?: string | null;
  readonly size?: number;
}

export interface FloatingIp extends Plain {
  readonly ip: string;
  readonly instance_id?: string | null;
}

export interface ExternalSubnet extends Plain {
  readonly subnet: string;
  readonly instance_id?: string | null;
}

export const projects: Kind<Plain> = { noun: "project", path: ["projects"], listed: {} };
export const sshKeys: Kind<Plain> = { noun: "SSH key", path: ["me", "ssh-keys"], listed: {} };
export const snapshots: Kind<Snapshot> = { noun: "snapshot", path: ["snapshots"], listed: { by: "project" } };
export const images: Kind<Image> = { noun: "image", path: ["images"], listed: { by: "project" } };
export const floatingIps: Kind<FloatingIp> = { noun: "floating IP", path: ["floating-ips"], listed: { by: "project" } };
export const externalSubnets: Kind<ExternalSubnet> = {
  noun: "external subnet",
  path: ["external-subnets"],
  listed: { by: "project" },
};
export const affinityGroups: Kind<Plain> = {
  noun: "affinity group",
  path: ["affinity-groups"],
  listed: { by: "project" },
};
export const antiAffinityGroups: Kind<Plain> = {
  noun: "anti-affinity group",
  path: ["anti-affinity-groups"],
  listed: { by: "project" },
};
