import { servePackaged } from "../../sdk/protocol/serve.ts";

servePackaged(async () => {
  const [{ providerWith }, { typesAround }] = await Promise.all([import("./configure.ts"), import("./catalogue.ts")]);
  return { ...providerWith({ resources: [], dataSources: [] }), typesAround };
});
