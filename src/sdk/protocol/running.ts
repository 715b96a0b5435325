import type { Provider, Surroundings } from "../provider.ts";
import { Session } from "../runtime/session.ts";
import type { Answerer } from "./frames.ts";
import { answererOf } from "./grpc.ts";
import { createService } from "./service.ts";

export interface Running {
  readonly answer: Answerer;
  stop(): void;
}

export function run(provider: Provider, surroundings: Surroundings): Running {
  const session = new Session(provider, surroundings);
  return { answer: answererOf(createService(session)), stop: () => session.stop() };
}
