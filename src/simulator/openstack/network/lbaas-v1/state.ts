import { Collection } from "../collection.ts";
import type { Stored } from "../model.ts";

type Balanced<Fields> = Stored<Fields & { admin_state_up: boolean; status: string; status_description: null }>;

export type Pool = Balanced<{
  name: string;
  subnet_id: string;
  protocol: string;
  provider: string;
  lb_method: string;
  health_monitors: readonly string[];
}>;

export type Member = Balanced<{ pool_id: string; address: string; protocol_port: number; weight: number }>;

export type Persistence = Readonly<{ type?: string; cookie_name?: string }>;

export type Vip = Balanced<{
  name: string;
  pool_id: string;
  subnet_id: string;
  address: string;
  port_id: string;
  protocol: string;
  protocol_port: number;
  session_persistence: Persistence | null;
  connection_limit: number;
}>;

export type Monitor = Stored<{
  type: string;
  delay: number;
  timeout: number;
  max_retries: number;
  http_method: string;
  url_path: string;
  expected_codes: string;
  admin_state_up: boolean;
}>;

export class LbaasV1 {
  readonly pools: Collection<Pool> = new Collection("Pool", "Pool {id} could not be found");
  readonly members: Collection<Member> = new Collection("Member", "Member {id} could not be found");
  readonly vips: Collection<Vip> = new Collection("Vip", "Vip {id} could not be found");
  readonly monitors: Collection<Monitor> = new Collection("HealthMonitor", "Health_monitor {id} could not be found");
}
