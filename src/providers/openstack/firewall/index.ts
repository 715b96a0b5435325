import type { Types } from "../declare.ts";

export const firewalls: Types = {
  resources: [],
  dataSources: [],
};
