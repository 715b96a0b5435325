/** `legacy_type_system` turns our mistakes into log lines. These are the kinds that we mean to cause. */
const EXPLAINED = [
  // A default, or an equivalent value kept from state, on an argument that the incumbent does not mark computed.
  /: planned value .* for a non-computed attribute$/,
  // The cloud fills in a block that the configuration leaves out: unknown in the first plan, and kept in later ones.
  /: attribute representing nested block must not be unknown itself/,
  /: block count in plan \(\d+\) disagrees with count in config \(0\)$/,
  // State holds a digest of the text, as the incumbent's does.
  /\.user_data: planned value cty\.StringVal\("[\da-f]{40}"\) does not match config value/,
];

export function unexplained(tolerated: string[]) {
  return [...new Set(tolerated)].filter((line) => !EXPLAINED.some((kind) => kind.test(line)));
}
