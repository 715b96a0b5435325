// What a configuration or a state uses of a provider, and the provider on the other side does not have.
import type { BuiltProvider } from "../engine/providers.ts";
import { isEither, nameOf } from "./addresses.ts";
import { type File, type Module, placeOf, type Use } from "./configuration.ts";
import { type Body, blocksOf, type Item, isMark, itemOf, objectsIn } from "./hcl/parse.ts";
import type { Token } from "./hcl/scan.ts";
import type { Names } from "./names.ts";
import type { Workspace } from "./state.ts";

export interface Gap {
  readonly provider: string;
  readonly kind: Exclude<Use["kind"], "provider"> | "function" | "argument" | "attribute";
  /** A type, or a path such as `data.oxide_image.name` or `provider.default_tags`. */
  readonly name: string;
  /** A file and a line, or a workspace. */
  readonly where: string;
}

type Found = Omit<Gap, "provider">;

/** The engine's own arguments and blocks. */
const META = {
  provider: ["alias", "version", "for_each"],
  other: ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"],
};

export function gapsOf(
  provider: BuiltProvider,
  names: Names,
  modules: readonly Module[],
  workspaces: readonly Workspace[],
): Gap[] {
  const inCode = modules.flatMap((module) => {
    const uses = module.uses.filter(({ address }) => isEither(provider, address));
    const localNames = [...module.required].flatMap(([name, { address }]) => (isEither(provider, address) ? name : []));
    return [
      ...uses.flatMap((use) => inBlock(use, names)),
      ...module.files.filter(({ isRead }) => isRead).flatMap((file) => inExpressions(file, uses, localNames, names)),
    ];
  });
  // The engine drops a data source that the configuration no longer has, without asking its provider.
  const inState = workspaces.flatMap(({ name, resources }) =>
    resources
      .filter(
        ({ mode, type, address }) =>
          mode === "managed" && isEither(provider, address) && !names.has(`resource ${type}`),
      )
      .map(({ type }): Found => ({ kind: "resource", name: type, where: `workspace ${name}` })),
  );
  const distinct = new Map([...inCode, ...inState].map((found) => [JSON.stringify(found), found]));
  return [...distinct.values()].map((found) => ({ provider: nameOf(provider), ...found }));
}

function keyOf({ kind, type }: Use): string {
  return kind === "provider" ? kind : `${kind} ${type}`;
}

/** As an expression would start that refers to it. */
function titleOf({ kind, type }: Use): string {
  return kind === "resource" ? type : kind === "provider" ? kind : `${kind}.${type}`;
}

function inBlock(use: Use, names: Names): Found[] {
  const { kind, type, file } = use;
  const paths = names.get(keyOf(use));
  if (!paths) return kind === "provider" ? [] : [{ kind, name: type, where: placeOf(file, use.body.start) }];
  // A list block's arguments are the engine's, but for its filters, and no incumbent has any.
  if (kind === "list") return [];

  const within = (items: readonly Item[], parent: string): Found[] =>
    items
      .flatMap((item) => fieldsOf(item))
      .flatMap(({ name, start, bodies }) => {
        const path = parent + name;
        if (!paths.get(path))
          return [{ kind: "argument", name: `${titleOf(use)}.${path}`, where: placeOf(file, start) }];
        // The keys of a map are the user's own.
        const hasFields = [...paths.keys()].some((other) => other.startsWith(`${path}.`));
        return hasFields ? bodies.flatMap((body) => within(body.items, `${path}.`)) : [];
      });
  const meta = META[kind === "provider" ? kind : "other"];
  return within(
    use.body.items.filter(({ name }) => !meta.includes(name)),
    "",
  );
}

/** The arguments or blocks that an item stands for. */
function fieldsOf(item: Item): { name: string; start: number; bodies: Body[] }[] {
  const { name, start, value } = item;
  if (name === "//") return [];
  if (name !== "dynamic") return [{ name, start, bodies: objectsIn(value) }];
  return blocksOf({ kind: "object", items: [item], start, end: item.end }, name, 1).map(({ labels, body }) => {
    const content = itemOf(body, "content");
    return { name: labels[0] ?? "", start, bodies: content ? objectsIn(content.value) : [] };
  });
}

/** Calls such as `provider::oxide::name()`, and references such as `TYPE.NAME[0].attribute`. */
function inExpressions(file: File, uses: readonly Use[], localNames: readonly string[], names: Names): Found[] {
  const { tokens } = file;
  const byReference = new Map(uses.map((use) => [`${titleOf(use)}.${use.label}`, use]));
  return tokens.flatMap((token, at): Found[] => {
    if (token.kind !== "word" || isMark(tokens[at - 1], ".")) return [];
    if (token.text === "provider" && isMark(tokens[at + 1], "::")) {
      const [localName = "", name = ""] = [tokens[at + 2]?.text, tokens[at + 4]?.text];
      const isGap = localNames.includes(localName) && !names.has(`function ${name}`);
      return isGap ? [{ kind: "function", name, where: placeOf(file, token.start) }] : [];
    }
    const steps = traversalAt(tokens, at);
    const length = token.text === "data" || token.text === "ephemeral" ? 3 : 2;
    const use = byReference.get(steps.slice(0, length).join("."));
    const attribute = steps[length];
    if (!use || !attribute || names.get(keyOf(use))?.has(attribute) !== false) return [];
    return [{ kind: "attribute", name: `${titleOf(use)}.${attribute}`, where: placeOf(file, token.start) }];
  });
}

/** The names in a traversal, less its indexes and splats. */
function traversalAt(tokens: readonly Token[], start: number): string[] {
  const steps = [tokens[start]?.text ?? ""];
  let depth = 0;
  for (let at = start + 1; at < tokens.length; at++) {
    if (isMark(tokens[at], "[")) depth++;
    else if (depth > 0) depth -= Number(isMark(tokens[at], "]"));
    else if (!isMark(tokens[at], ".")) break;
    else steps.push(tokens[++at]?.text ?? "");
  }
  return steps.filter((step) => !/^[\d*]/.test(step));
}
