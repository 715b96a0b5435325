import { decodeText, readSmallFile } from "../../../http/text-file.ts";
import { SettingError } from "./settings.ts";

const deepest = 32;
const standardTag = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge)$/;
const quoteIt = "put the value in quotes if it has special characters";

/** The parser's own messages quote the file, and with it passwords. */
const complaints: Readonly<Record<string, string>> = {
  TAB_AS_INDENT: "indent with spaces, not tabs",
  BAD_INDENT: "check the indentation and any open bracket",
  MISSING_CHAR: "a closing quote, a colon or a space is missing",
  BAD_DQ_ESCAPE: "a backslash in double quotes must be doubled",
  MULTIPLE_DOCS: "the file holds more than one document",
  RESOURCE_EXHAUSTION: `it is nested more than ${deepest} deep`,
};

/**
 * Reads a YAML file into maps, arrays, strings and nulls, or `undefined` if there is no such file.
 * Every scalar stays the text that was written, so a password `0123` or an id `1e5` is not taken for a number.
 */
export async function readYamlFile(path: string): Promise<{ readonly content: unknown } | undefined> {
  const bytes = readSmallFile(path, (complaint) => new SettingError(`${path} ${complaint}.`));
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  if (text === undefined) throw new SettingError(`${path} is not UTF-8 text. Save it as UTF-8.`);

  const yaml = await import("yaml");
  const lineCounter = new yaml.LineCounter();
  const invalid = (offset: number | undefined, complaint: string) =>
    new SettingError(`${path} is not valid YAML at line ${lineCounter.linePos(offset ?? 0).line}: ${complaint}.`);

  const document = yaml.parseDocument(text, {
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    // The library's check takes quadratic time.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
    lineCounter,
  });
  // Text pasted from a web page. Such indentation is valid YAML, but moves a key to another level.
  const pasted = /^ *([\w-]+:)?\u00a0/m.exec(text);
  if (pasted) throw invalid(pasted.index, "replace the non-breaking spaces with ordinary ones");
  const [error] = document.errors;
  if (error && text.startsWith("```", error.pos[0])) throw invalid(error.pos[0], "remove the Markdown fence");
  if (error) throw invalid(error.pos[0], complaints[error.code] ?? `check the indentation, and ${quoteIt}`);

  const anchors = new Set<string>();
  yaml.visit(document, {
    Node(_, node, ancestors) {
      const at = node.range?.[0];
      // Each level adds a collection and a pair.
      if (ancestors.length > 2 * deepest) throw invalid(at, `it is nested more than ${deepest} deep`);
      if (node.anchor) anchors.add(node.anchor);
      if (yaml.isAlias(node) && !anchors.has(node.source)) throw invalid(at, `* refers to no anchor; ${quoteIt}`);
      if (node.tag && !standardTag.test(node.tag)) throw invalid(at, `! starts a tag; ${quoteIt}`);
      if (!yaml.isMap(node)) return;
      const seen = new Set<unknown>();
      for (const { key } of node.items) {
        if (!yaml.isScalar(key)) continue;
        if (seen.has(key.value)) throw invalid(key.range?.[0], "this key appears twice");
        seen.add(key.value);
      }
    },
  });

  try {
    return { content: document.toJS({ mapAsMap: true, maxAliasCount: 10_000 }) };
  } catch {
    throw new SettingError(`${path} is not valid YAML: it has too many aliases, or << merges what is not a mapping.`);
  }
}
