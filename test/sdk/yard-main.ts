// The yard as a plugin process, which misbehaves in the ways that a real provider might.
import { serve } from "../../src/sdk/index.ts";
import { untilAborted, Yard, yardProvider } from "./yard.ts";

const yard = new Yard();
yard.afterCreate = async ({ values, signal }) => {
  if (values.name !== "interrupted") return;
  // As a terminal does on Ctrl-C, signal both the engine and the provider.
  process.kill(process.pid, "SIGINT");
  process.kill(process.ppid, "SIGINT");
  await untilAborted(signal);
};

serve(
  yardProvider(yard, ({ log }) => {
    log("info", "two\nlines");
    Promise.reject(new Error("stray rejection"));
  }),
);
console.log("chatter before the handshake");
