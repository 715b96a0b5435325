import { servePackaged } from "../../sdk/protocol/serve.ts";

servePackaged(async () => {
  const [{ providerWith }, { typesAround }] = await Promise.all([import("./configure.ts"), import("./catalogue.ts")]);
  const loadListResources = async () => (await import("./listing/list-resources.ts")).listResources;
  return { ...providerWith({ resources: [], dataSources: [] }), typesAround, loadListResources };
});
