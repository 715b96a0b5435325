import { posix } from "node:path";
import { getBindingIdentifiers, isFunction, type Node, type Program } from "@babel/types";
import { finding, type Source } from "./source.ts";

/**
 * The exported functions and constants that do not state their type.
 * Biome's useExplicitType does not fit: it asks the same of everything that is not exported.
 */
export function checkAnnotations(source: Source): string[] {
  // A resource's types are inferred from its schema on purpose.
  if (posix.basename(source.path) === "schema.ts") return [];

  return exportedValues(source.program)
    .filter((node) => !isAnnotated(node))
    .map((node) => finding(source, node, `state the ${isFunction(node) ? "return type" : "type"} of ${nameOf(node)}`));
}

function exportedValues({ body }: Program): Node[] {
  const declarations: Node[] = [];
  const listed = new Set<string>();
  for (const statement of body) {
    if (statement.type === "ExportDefaultDeclaration") {
      if (statement.declaration.type === "Identifier") listed.add(statement.declaration.name);
      else declarations.push(statement.declaration);
    } else if (statement.type === "ExportNamedDeclaration" && !statement.source) {
      if (statement.declaration) declarations.push(...valuesOf(statement.declaration));
      for (const each of statement.specifiers) if (each.type === "ExportSpecifier") listed.add(each.local.name);
    }
  }
  return [...declarations, ...body.flatMap(valuesOf).filter((node) => namesOf(node).some((name) => listed.has(name)))];
}

function valuesOf(statement: Node): Node[] {
  if (statement.type === "VariableDeclaration") return statement.declarations;
  return statement.type === "FunctionDeclaration" || statement.type === "TSDeclareFunction" ? [statement] : [];
}

function isAnnotated(node: Node): boolean {
  if (node.type === "VariableDeclarator") {
    const typed = "typeAnnotation" in node.id && node.id.typeAnnotation;
    return Boolean(typed || (isFunction(node.init) && node.init.returnType));
  }
  return node.type === "ClassDeclaration" || ("returnType" in node && Boolean(node.returnType));
}

function namesOf(node: Node): string[] {
  return "id" in node && node.id ? Object.keys(getBindingIdentifiers(node.id)) : [];
}

function nameOf(node: Node): string {
  return namesOf(node).join(", ") || "the default export";
}
