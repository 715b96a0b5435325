/** What a retired resource type says of itself, in its reference page and in its warning. */
export function retired(type: string, successor: string, note = ""): { type: string; deprecated: string } {
  return {
    type,
    deprecated:
      `Its successor is ${successor}. ${note && `${note} `}To switch without changing the cloud, rename the resource ` +
      `and add a moved block with from = ${type}.NAME and to = ${successor}.NAME.`,
  };
}
