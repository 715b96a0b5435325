import type { Kind, Named } from "../client/index.ts";
import type { Timed } from "../fields.ts";

export interface VpcSubnet extends Named, Timed {
  readonly vpc_id: string;
}

export const vpcSubnets: Kind<VpcSubnet> = { noun: "VPC subnet", path: ["vpc-subnets"] };
