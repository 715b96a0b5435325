import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { formatFile } from "../../src/adopt/hcl.ts";
import { Workspace } from "../support/workspace.ts";

const piece = fc.oneof(
  fc.constantFrom(
    "$",
    "%",
    "{",
    "}",
    "~",
    '"',
    "\\",
    "\n",
    "\r",
    "#",
    "*/",
    "for",
    "null",
    "u0024",
    "名",
    "\u202e",
    "😀",
  ),
  fc.string({ unit: "grapheme", maxLength: 2 }),
  fc.string({ unit: "binary-ascii", maxLength: 2 }),
);
// An engine composes all text.
const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join("").normalize());

test("the engine reads any text back as it was, and has nothing to format", async () => {
  const texts = [...new Set(fc.sample(text, { seed: 1, numRuns: 1500 }))];
  const words = ["for", "null", "true", "a-b", "名前", "é"];
  const values = {
    list: texts,
    keys: new Map(texts.map((key, index) => [key, [index, key.repeat(40)]])),
    words: new Map(words.map((word) => [word, 1])),
  };
  const workspace = new Workspace({});
  onTestFinished(() => workspace.remove());
  const blocks = Object.entries(values).map(([name, value]) => ({
    type: "output",
    labels: [name],
    comments: texts,
    arguments: [["value", value]],
  }));
  workspace.write("main.tf", formatFile(blocks));

  await workspace.run("apply", "-auto-approve");
  const { list, keys } = JSON.parse((await workspace.run("output", "-json")).stdout);
  expect(list.value).toEqual(texts);
  expect(Object.keys(keys.value).sort()).toEqual(texts.toSorted());

  // Engines know different versions of Unicode, and so differ in the widths of rare characters.
  workspace.write("main.tf", formatFile([blocks[0], blocks[2]]));
  await workspace.run("fmt", "-check", "-diff");
});
