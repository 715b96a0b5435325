import type { Types } from "../declare.ts";
import { tapMirror } from "./tap-mirror.ts";

export const tapAsAService: Types = {
  resources: [tapMirror],
  dataSources: [],
};
