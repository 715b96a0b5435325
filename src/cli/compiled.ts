// The entry of the compiled command. With no Node to run a second program, one executable holds both.
import { STAND_IN_ARGUMENT } from "../engine/stand-in/exec.ts";

if (process.argv[2] === STAND_IN_ARGUMENT) {
  process.argv.splice(2, 1);
  await import("../engine/stand-in/main.ts");
} else {
  await import("./main.ts");
}
