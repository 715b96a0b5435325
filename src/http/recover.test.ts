import { expect, test } from "vitest";
import { TransportError } from "./errors.ts";
import { sendOnce, Unclaimed } from "./recover.ts";
import { never } from "./testing/servers.ts";

const lost = (status: number) => Object.assign(new Error(`status ${status}`), { lost: { status, headers: {} } });
const refused = new Error("status 409");

/** Each send and look takes the next of its outcomes; the last one stays. */
async function play(sends: unknown[], looks: unknown[], { maxRetries = undefined, signal = never } = {}) {
  const steps = [];
  const next = async (step: string, outcomes: unknown[]) => {
    steps.push(step);
    const outcome = outcomes.length > 1 ? outcomes.shift() : outcomes[0];
    if (outcome instanceof Error) throw outcome;
    return outcome;
  };
  const write = { send: () => next("S", sends), look: () => next("l", looks), clue: "It is marked X." };
  const result = await sendOnce(write, signal, { maxRetries, firstPauseMs: 0 }).catch((error) => error.message);
  return [steps.join(""), result];
}

test.each([
  ["a reply needs no look", ["made"], [], "S", "made"],
  ["a refusal needs no look", [refused], [], "S", "status 409"],
  ["a request that never left needs no look", [new TransportError("no", "transient", false)], [], "S", "no"],
  ["what a lost request made is found", [lost(502)], ["found"], "Sl", "found"],
  ["so is what it makes late", [lost(504)], [undefined, undefined, "found"], "Slll", "found"],
  ["after a 500 the service is done", [lost(500), "made"], [undefined], "SllS", "made"],
  ["after a reset it may not be", [new TransportError("", "transient", true), "made"], [undefined], "SllllS", "made"],
  ["after a 504 it is given longest", [lost(504), "made"], [undefined], "SllllllS", "made"],
  [
    "a refusal may be the first request's doing",
    [lost(500), refused],
    [undefined, undefined, "found"],
    "SllSl",
    "found",
  ],
  ["or it may not", [lost(500), refused], [undefined], "SllSll", "status 409"],
  ["a look that fails is made again", [lost(502)], [new Error("down"), "found"], "Sll", "found"],
])("%s", async (_, sends, looks, steps, result) => {
  expect(await play(sends, looks)).toEqual([steps, result]);
});

test("nothing is sent again while the cloud cannot be asked", async () => {
  expect(await play([lost(502)], [new Error("down")])).toEqual([
    "Slll",
    expect.stringMatching(/may exist.*It is marked X.*down/s),
  ]);
});

test("candidates end it, with the import command", async () => {
  expect(await play([lost(502)], [new Unclaimed("group", ["g1"])])).toEqual([
    "Sl",
    expect.stringContaining("tofu import ADDRESS g1"),
  ]);
});

test.each([
  ["max_retries = 0", { maxRetries: 0 }],
  ["Ctrl-C", { signal: AbortSignal.abort() }],
])("%s forbids the repeat, and not the look", async (_, options) => {
  expect(await play([lost(500)], ["found"], options)).toEqual(["Sl", "found"]);
  expect(await play([lost(500), "made"], [undefined], options)).toEqual(["Sll", expect.stringContaining("No effect")]);
});

test("after Ctrl-C, an object that has appeared ends the wait for its reply", async () => {
  const stop = new AbortController();
  const looks = [undefined, "found"];
  const write = { send: () => new Promise(() => {}), look: async () => looks.shift(), mayLookEarly: true };
  const result = sendOnce(write, stop.signal, { maxRetries: undefined, firstPauseMs: 0 });
  expect(looks).toHaveLength(2);
  stop.abort();
  expect(await result).toBe("found");
});
