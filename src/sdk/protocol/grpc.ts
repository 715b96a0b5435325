import { create, type DescMethod, fromBinary, toBinary } from "@bufbuild/protobuf";
import { type Answerer, type StreamListener, streamListener } from "./frames.ts";
import type { Service } from "./service.ts";
import { Provider } from "./tfplugin6_pb.ts";

type Reply = Record<string, unknown>;

const methods = new Map<string, DescMethod>(
  Provider.methods.map((method) => [`/${Provider.typeName}/${method.name}`, method]),
);

export function answererOf(service: Service): Answerer {
  return async (path, message) => {
    const method = methods.get(path);
    if (!method) return undefined;
    const call = service[method.localName as keyof Service] as (request: unknown) => Promise<Reply | Reply[]>;
    const encode = (reply: Reply): Uint8Array => toBinary(method.output, create(method.output, reply));
    const replies = await call(fromBinary(method.input, message));
    return Array.isArray(replies) ? replies.map(encode) : encode(replies);
  };
}

/** Answers the engine's calls, as a listener for an HTTP/2 `stream` event. */
export function grpcHandler(service: Service, onShutdown: () => void): StreamListener {
  return streamListener(answererOf(service), onShutdown);
}
