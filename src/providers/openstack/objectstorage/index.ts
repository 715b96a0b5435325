import type { Types } from "../declare.ts";
import { account } from "./account.ts";
import { container } from "./container/resource.ts";
import { object } from "./object/resource.ts";
import { tempUrl } from "./temp-url.ts";

export const objectStorage: Types = {
  resources: [account, container, object, tempUrl],
  dataSources: [],
};
