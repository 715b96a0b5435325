import type { Query } from "../../../http/paths.ts";
import type { Field } from "../../../sdk/index.ts";
import { idOf, isName, parentName } from "../fields.ts";
import { isIp, isNetwork } from "../networks.ts";
import type { Endpoint } from "./api.ts";

export const vpcId: Field<string> = idOf("The VPC that holds it.").required().replaces();

/** How a data source names a VPC. */
export const vpcNames: Readonly<Record<"project_name" | "vpc_name", Field<string>>> = {
  project_name: parentName("project"),
  vpc_name: parentName("VPC"),
};

export function inVpc(config: { project_name: string; vpc_name: string }): Query {
  return { project: config.project_name, vpc: config.vpc_name };
}

/** Holds an endpoint's value to what its type calls for. */
export function isEndpoint({ type, value }: Endpoint): string | undefined {
  if (type === "drop") return value ? 'cannot have a value with the type "drop"' : undefined;
  if (!value) return `needs a value with the type "${type}"`;
  const fault = (type === "ip" ? isIp : type === "ip_net" ? isNetwork() : isName)(value);
  return fault && `has the type "${type}", so its value ${JSON.stringify(value)} ${fault}`;
}
