import type { Types } from "../declare.ts";
import { configuration } from "./configuration.ts";
import { hostedDatabase } from "./database.ts";
import { instance } from "./instance/index.ts";
import { user } from "./user.ts";

export const database: Types = {
  resources: [configuration, hostedDatabase, instance, user],
  dataSources: [],
};
