import type { Types } from "../declare.ts";
import { container } from "./container.ts";
import { containerData, secretData } from "./data.ts";
import { secretEphemeral } from "./ephemeral.ts";
import { order } from "./order.ts";
import { secret } from "./secret.ts";

export const keyManager: Types = {
  resources: [secret, container, order],
  dataSources: [secretData, containerData],
  ephemeralResources: [secretEphemeral],
};
