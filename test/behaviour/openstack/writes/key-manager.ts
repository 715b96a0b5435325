const TEXT = { payload: "hunter2", payload_content_type: "text/plain" };
const readBy = (user: string) => [{ read: [{ users: [user] }] }];

// An import cannot tell that the secret whose reply was lost is to have a payload, so that comes with an edit.
export const entries = [
  {
    type: "keymanager_secret_v1",
    isProvable: false,
    setUp: () => ({
      config: { name: "db" },
      edits: [{ ...TEXT, metadata: { a: "1" }, acl: readBy("ann") }],
      objects: "secrets/secrets",
    }),
  },
  {
    type: "keymanager_container_v1",
    isProvable: false,
    async setUp({ make }) {
      const { secret_ref } = (await make("keymanager_secret_v1", TEXT)).state;
      return {
        config: { name: "db", type: "generic", secret_refs: [{ name: "old", secret_ref }] },
        edits: [{ secret_refs: [{ name: "new", secret_ref }], acl: readBy("ann") }],
        objects: "secrets/containers",
      };
    },
  },
  {
    type: "keymanager_order_v1",
    isProvable: false,
    setUp: () => ({
      config: { type: "key", meta: [{ algorithm: "aes", bit_length: 128 }] },
      objects: "secrets/orders",
    }),
  },
];
