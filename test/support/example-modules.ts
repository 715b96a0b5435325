import { readExample } from "../../scripts/docs/examples.ts";

export const moduleOf = ({ path }) => path.replace("/", "-");

/**
 * Makes a module of each entry's example. Gives their files, and the `module` blocks that call them.
 * The caller declares the provider's `admin` alias, and `inputOf` gives a variable's value by its name.
 */
export function exampleModules(entries, required_providers, inputOf) {
  const files: Record<string, string> = {};
  const module = {};
  for (const entry of entries) {
    const { hcl, needsAdmin } = readExample(entry);
    files[`${entry.path}/main.tf`] = hcl;
    files[`${entry.path}/frame.tf.json`] = JSON.stringify({ terraform: { required_providers } });
    const variables = [...hcl.matchAll(/^variable "(\w+)"/gm)].map(([, name]) => [name, inputOf(name)]);
    const providers = needsAdmin ? { [entry.provider]: `${entry.provider}.admin` } : undefined;
    module[moduleOf(entry)] = { source: `./${entry.path}`, providers, ...Object.fromEntries(variables) };
  }
  return { files, module };
}
