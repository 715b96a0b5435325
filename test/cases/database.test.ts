import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { database } from "./database.case.ts";

runCase(useTarget(), database);
