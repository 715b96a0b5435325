import { runCase } from "../../support/case.ts";
import { useOxide } from "../../support/oxide.ts";
import { oxideProject } from "./project.case.ts";

runCase(useOxide(), oxideProject);
