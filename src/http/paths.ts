/** An array repeats its key; `undefined` and `null` are left out. */
export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | null | undefined>>;

/** Whether text would name something other than itself in a path. Servers decode an escaped slash before routing. */
function escapesItsPlace(segment: string): boolean {
  return segment.split("/").some((part) => ["", ".", ".."].includes(part.trim())) || /\p{Surrogate}/u.test(segment);
}

/** Slashes are kept, since some proxies refuse escaped ones, unless the URL would then be shortened. */
function objectSegments(name: string): string[] {
  if (["", ".", ".."].includes(name) || /\p{Surrogate}/u.test(name)) throw invalid(name);
  return escapesItsPlace(name) ? [name] : name.split("/");
}

function invalid(name: string): Error {
  return new Error(`${JSON.stringify(name)} is not a valid id or name, so nothing was sent.`);
}

/** The URL of `path` below `root`, with every segment and parameter escaped. */
export function urlOf(root: string, path: readonly string[], query: Query = {}, objectName?: string): URL {
  const bad = path.find(escapesItsPlace);
  if (bad !== undefined) throw invalid(bad);

  const segments = objectName === undefined ? path : [...path, ...objectSegments(objectName)];
  const url = new URL([root, ...segments.map(encodeURIComponent)].join("/"));
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
  }
  return url;
}
