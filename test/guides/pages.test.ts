// What can be checked of the manual without running it.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/project.ts";
import { anchorsOf, linksOf, readPage } from "./markdown.ts";
import { pair } from "./reader.ts";

function filesIn(folder: string, pattern: RegExp): string[] {
  const names = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return names.filter((name) => pattern.test(name) && !/(^|\/)\./.test(name)).map((name) => join(folder, name));
}

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...["docs", "ansible", "examples", "modules", "lab"].flatMap((folder) => filesIn(folder, /(?<!CHANGELOG)\.md$/)),
];

function targetsOf(page: string) {
  return linksOf(readPage(page))
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split("#");
      return { link, file: path ? join(dirname(page), path) : page, anchor };
    });
}

test("every relative link and anchor resolves", () => {
  const broken = pages.flatMap((page) =>
    targetsOf(page)
      .filter(({ file, anchor }) => !existsSync(join(root, file)) || (anchor && !anchorsOf(readPage(file)).has(anchor)))
      .map(({ link }) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = targetsOf("README.md").map(({ file }) => file);
  const manual = pages.filter((page) => /^docs\/(?!reference\/\w+\/.*\/)/.test(page));
  expect(manual.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the messages that troubleshooting quotes are in the source", () => {
  const sources = filesIn("src", /(?<!\.test)\.ts$/).map(readPage);
  const cells = readPage("docs/troubleshooting.md").match(/^\| `.*?(?= \|)/gm) ?? [];
  const messages = cells.flatMap((cell) => [...cell.matchAll(/`(.*?)`/g)].map(([, message]) => message));
  expect(messages.length).toBeGreaterThan(30);
  // The launcher of an installed provider has messages too.
  sources.push(readPage("scripts/bundle.ts"));
  const isPrinted = (message: string) =>
    sources.some((source) => message.split("…").every((part) => source.includes(part)));
  expect(messages.filter((message) => !isPrinted(message))).toEqual([]);
});

test("a guide's block must have a step, and a step its block", () => {
  const page = "```sh\ntofu init\n```\n\n1. Then:\n\n   ```hcl\n   locals {}\n   ```\n";
  const [init, locals] = [{ has: "init" }, { has: "locals" }];
  expect(pair(page, [init, locals]).map(([{ code }]) => code)).toEqual(["tofu init\n", "locals {}\n"]);
  expect(() => pair(page, [init])).toThrow("No step runs or excuses this block:\nlocals");
  expect(() => pair(page, [locals, init])).toThrow("No step runs or excuses this block:\ntofu init");
  expect(() => pair(page, [init, locals, { has: "apply" }])).toThrow('No block has "apply"');
});
