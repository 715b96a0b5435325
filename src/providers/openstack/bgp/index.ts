import type { Types } from "../declare.ts";
import { peer } from "./peer.ts";
import { speaker } from "./speaker.ts";

export const bgp: Types = {
  resources: [peer, speaker],
  dataSources: [],
};
