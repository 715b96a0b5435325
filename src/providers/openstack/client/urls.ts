import type { Query } from "./cloud.ts";

/** Whether text would name something other than itself in a path. Servers decode an escaped slash before routing. */
function escapesItsPlace(segment: string): boolean {
  return segment.split("/").some((part) => ["", ".", ".."].includes(part.trim())) || /\p{Surrogate}/u.test(segment);
}

/** The URL of `path` below `root`, with every segment and parameter escaped. */
export function urlOf(root: string, path: readonly string[], query: Query = {}): URL {
  const bad = path.find(escapesItsPlace);
  if (bad !== undefined) throw new Error(`${JSON.stringify(bad)} is not a valid id or name, so nothing was sent.`);

  const url = new URL([root, ...path.map(encodeURIComponent)].join("/"));
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
  }
  return url;
}
