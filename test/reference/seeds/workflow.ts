const DEFINITION = 'version: "2.0"\nbackup:\n  tasks:\n    idle:\n      action: std.noop\n';

export async function seed({ api }) {
  await api.call("POST", "mistral/workflows", Buffer.from(DEFINITION), { "content-type": "text/plain" });
}
