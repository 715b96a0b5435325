import { posix } from "node:path";
import { type Node, traverseFast } from "@babel/types";
import { finding, type Source } from "./source.ts";

/** What each folder of src may import of the project's own code, besides itself. */
const MAY_IMPORT: Record<string, string[]> = {
  sdk: [],
  http: [],
  providers: ["sdk", "http"],
  simulator: [],
  engine: [],
  inventory: ["engine"],
  adopt: ["sdk", "http", "providers"],
  migrate: ["engine"],
  cli: ["sdk", "http", "providers", "simulator", "engine", "inventory", "adopt", "migrate"],
};

/** The imports of a file in src that the project's layering forbids. */
export function checkImports(source: Source): string[] {
  const [, folder = ""] = source.path.split("/");
  if (!Object.hasOwn(MAY_IMPORT, folder)) {
    return [finding(source, source.program, `src/${folder} has no row in the table of scripts/checks/imports.ts`)];
  }

  const findings: string[] = [];
  traverseFast(source.program, (node) => {
    const specifier = specifierOf(node);
    if (!specifier) return;
    const fault =
      specifier.type === "StringLiteral"
        ? faultOf(source.path, specifier.value)
        : "a computed import cannot be checked";
    if (fault) findings.push(finding(source, node, fault));
  });
  return findings;
}

function specifierOf(node: Node): Node | null | undefined {
  switch (node.type) {
    case "ImportDeclaration":
    case "ImportExpression":
    case "ExportAllDeclaration":
    case "ExportNamedDeclaration":
      return node.source;
    case "TSImportType":
      return node.argument;
    default:
      return undefined;
  }
}

function faultOf(importer: string, specifier: string): string | undefined {
  if (/^(freehold($|\/)|\/)/.test(specifier))
    return `import the project's own code by a relative path, not "${specifier}"`;
  if (!specifier.startsWith(".")) return undefined;

  const target = posix.join(posix.dirname(importer), specifier);
  const [, folder = "", cloud] = importer.split("/");
  const [top, targetFolder = "", targetCloud] = target.split("/");

  // The incumbents' names, against which `migrate --undo` checks a configuration.
  if (top === "compat" && folder === "migrate") return undefined;
  if (top !== "src" || target.endsWith(".test.ts")) return `${target} is not part of the product`;
  if (targetFolder === folder) {
    return folder === "providers" && cloud !== targetCloud ? `a provider may not import ${target}` : undefined;
  }
  if (!MAY_IMPORT[folder]?.includes(targetFolder)) return `src/${folder} may not import ${target}`;
  // The index would load all of the SDK in a process that may only be asked for its schema.
  if (target === "src/sdk/protocol/serve.ts" && importer === `src/providers/${cloud}/main.ts`) return undefined;
  // It plays the engine's part, for which the SDK has no public interface.
  if (folder === "adopt") return undefined;
  if (targetFolder === "sdk" && target !== "src/sdk/index.ts") return `reach ${target} through src/sdk/index.ts`;
  return undefined;
}
