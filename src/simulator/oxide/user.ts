import { z } from "zod";
import type { Router } from "./api/router.ts";
import { identity } from "./api/shapes.ts";
import type { Rack } from "./rack.ts";

const keyCreate = identity.extend({ public_key: z.string() });

export function serveUser(api: Router, rack: Rack): void {
  const { silo, sshKeys } = rack;
  api.get("me", () => ({
    id: rack.userId,
    display_name: "demo",
    silo_id: silo.id,
    silo_name: silo.name,
    fleet_viewer: true,
    silo_admin: true,
    time_created: silo.time_created,
    time_modified: silo.time_created,
  }));

  sshKeys.serveReads(api, "me/ssh-keys");
  api.post("me/ssh-keys", 201, (call) => sshKeys.create({ ...call.body(keyCreate), silo_user_id: rack.userId }));
  api.delete("me/ssh-keys/:id", (call) => sshKeys.delete(sshKeys.at(call)));
}
