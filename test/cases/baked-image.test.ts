import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { bakedImage } from "./baked-image.case.ts";

runCase(useTarget(), bakedImage);
