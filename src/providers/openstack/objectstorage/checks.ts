export function isObjectName(name: string): string | undefined {
  return ["", ".", ".."].includes(name) ? 'cannot be empty, "." or "..", which a URL cannot hold' : undefined;
}

export function isContainerName(name: string): string | undefined {
  return name.includes("/") ? "cannot hold a slash" : isObjectName(name.trim());
}

export function fitsHeader(text: string): string | undefined {
  return /(?!\t)\p{Cc}/u.test(text) ? "cannot hold a line break or another control character" : undefined;
}
