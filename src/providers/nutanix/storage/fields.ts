import { computedOnly } from "../../../sdk/index.ts";
import { entity } from "../clusters/fields.ts";

export const identity: typeof entity = computedOnly(entity);
