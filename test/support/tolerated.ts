/** `legacy_type_system` turns our mistakes into log lines. These are the kinds that we mean to cause. */
const EXPLAINED = [];

export function unexplained(tolerated: string[]) {
  return [...new Set(tolerated)].filter((line) => !EXPLAINED.some((kind) => kind.test(line)));
}
