import { isSimulated, isTracing } from "../../http/guards.ts";
import type { Limits } from "../../http/message.ts";
import { bool, type Provider, provider, string } from "../../sdk/index.ts";
import { credentials } from "./auth/credentials-function.ts";
import { resolveLogin } from "./auth/login.ts";
import { connect, type Rack } from "./client/index.ts";
import { compute } from "./compute/index.ts";
import { project } from "./project/index.ts";
import { system } from "./system/index.ts";
import { vpc } from "./vpc/index.ts";

const schema = {
  host: string("The silo's URL. Defaults to `OXIDE_HOST`.").optional(),
  token: string("An API token. Defaults to `OXIDE_TOKEN`.").optional().sensitive(),
  profile: string("A profile in `credentials.toml`, in place of both. Defaults to `OXIDE_PROFILE`.").optional(),
  config_dir: string("The folder of `credentials.toml`; `~/.config/oxide` unless set.").optional(),
  insecure_skip_verify: bool("Whether to accept any server certificate.").optional(),
};

const types = [compute, project, system, vpc];

export const oxide: Provider = oxideWith({});

/** The provider with other limits for its transport, such as shorter pauses between retries. */
export function oxideWith(limits: Partial<Limits>): Provider {
  return provider<Rack, typeof schema>({
    name: "oxide",
    description: "Manages instances, disks, networks and silos on an Oxide rack.",
    schema,
    resources: types.flatMap(({ resources }) => resources),
    dataSources: types.flatMap(({ dataSources }) => dataSources),
    functions: [credentials],

    async configure(settings, { env, log }) {
      const { host, token } = resolveLogin(settings, env);
      const trace = isTracing(env) ? (line: string) => log("debug", line) : undefined;
      const connection = connect({ host, token, env, limits, trace, insecure: settings.insecure_skip_verify ?? false });
      const simulated = isSimulated(env);
      return {
        simulated,
        client: (_, signal, { isRefresh }) => connection.rack(signal, isRefresh),
        // A silo's id is the same under each of its host names.
        locate: async (rack) => ({ silo: await rack.siloId() }),
        close: () => connection.close(),
      };
    },
  });
}
