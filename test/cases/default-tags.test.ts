import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { defaultTags } from "./default-tags.case.ts";

runCase(useTarget(), defaultTags);
