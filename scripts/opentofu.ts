// Prints the path of the pinned OpenTofu, and installs it if need be, whatever engine is on PATH.
import { ensureOpenTofu } from "../src/engine/opentofu.ts";
import { engineOptions } from "./project.ts";

console.log(await ensureOpenTofu(engineOptions));
