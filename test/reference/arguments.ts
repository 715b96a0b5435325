/** The path of every argument and block that a configuration sets, such as `data.toy_disk.part.flags`. */
export function argumentsIn(hcl: string) {
  const found: string[] = [];
  /** The open blocks' paths. The braces of an expression have none. */
  const open: (string | undefined)[] = [];
  const tokens = /<<-?(\w+)\n[\s\S]*?\n\s*\1$|#.*|([\w-]+)((?: +"[^"\n]*")*) *(\{|=(?![=>]))|["{}]/gm;

  for (let match = tokens.exec(hcl); match; match = tokens.exec(hcl)) {
    const [token, , word, labels, sign] = match;
    const label = /"(.*?)"/.exec(labels ?? "")?.[1];
    const parent = open.at(-1);
    if (token === '"') tokens.lastIndex = endOfString(hcl, tokens.lastIndex);
    else if (token === "{") open.push(undefined);
    else if (token === "}") open.pop();
    else if (sign === "{" && open.length === 0) open.push(word === "resource" ? label : `${word}.${label}`);
    else if (sign === "{" && word === "content") open.push(parent);
    else if (sign) {
      const path = parent && `${parent}.${word === "dynamic" ? label : word}`;
      if (path) found.push(path);
      if (sign === "{") open.push(path);
    }
  }
  return found;
}

/** Strings may nest inside `${…}`. */
function endOfString(hcl: string, start: number) {
  let depth = 0;
  for (let at = start; at < hcl.length; at++) {
    if (hcl[at] === "\\" || hcl.startsWith("$${", at)) at += hcl[at] === "$" ? 2 : 1;
    else if (hcl[at] === "{" && (depth > 0 || hcl[at - 1] === "$")) depth++;
    else if (hcl[at] === "}" && depth > 0) depth--;
    else if (hcl[at] === '"' && depth === 0) return at + 1;
    else if (hcl[at] === '"') at = endOfString(hcl, at + 1) - 1;
  }
  throw new Error(`A string does not end: ${hcl.slice(start, start + 40)}`);
}
