import { servePackaged } from "../../sdk/protocol/serve.ts";

servePackaged(async () => (await import("./provider.ts")).oxide);
