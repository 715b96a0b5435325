const mysql = (version: string) => [{ type: "mysql", version }];
const INSTANCE = { name: "db", flavor_id: "1", size: 1, datastore: mysql("8.0") };
const group = (version: string) => ({ name: "tuned", description: "Tuned", datastore: mysql(version) });

export const entries = [
  {
    type: "db_configuration_v1",
    setUp: () => ({
      config: { ...group("8.0"), configuration: [{ name: "max_connections", value: "200" }] },
      edits: [{ name: "b" }],
      objects: "trove/configurations",
    }),
  },
  {
    type: "db_instance_v1",
    isProvable: false,
    setUp: async ({ idOf }) => ({
      config: { ...INSTANCE, configuration_id: await idOf("db_configuration_v1", group("8.0")) },
      edits: [
        { name: "b", size: 2, flavor_id: "2" },
        { datastore: mysql("8.4"), configuration_id: await idOf("db_configuration_v1", group("8.4")) },
      ],
      objects: "trove/instances",
    }),
  },
  {
    type: "db_database_v1",
    isOnlyListed: true,
    async setUp({ idOf }) {
      const instance_id = await idOf("db_instance_v1", INSTANCE);
      return { config: { instance_id, name: "shop" }, objects: `trove/instances/${instance_id}/databases` };
    },
  },
  {
    type: "db_user_v1",
    async setUp({ idOf }) {
      const instance_id = await idOf("db_instance_v1", INSTANCE);
      return {
        config: { instance_id, name: "shop", password: "first-secret", databases: ["one"] },
        edits: [{ host: "10.0.0.%", password: "second-secret", databases: ["two"] }],
        objects: `trove/instances/${instance_id}/users`,
      };
    },
  },
];
