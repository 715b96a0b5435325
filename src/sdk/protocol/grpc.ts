import type { IncomingHttpHeaders, ServerHttp2Stream } from "node:http2";
import { create, type DescMethod, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { Service } from "./service.ts";
import { Provider } from "./tfplugin6_pb.ts";

const STATUS = { ok: 0, resourceExhausted: 8, unimplemented: 12, internal: 13 };
const HEADERS = { ":status": 200, "content-type": "application/grpc" };
const SHUTDOWN = "/plugin.GRPCController/Shutdown";
/** A flag byte for compression, which the engines never use, and the length. */
const PREFIX_BYTES = 5;
/** The most that the engines themselves accept. */
const MAX_MESSAGE_BYTES = 256 << 20;

const methods = new Map<string, DescMethod>(
  Provider.methods.map((method) => [`/${Provider.typeName}/${method.name}`, method]),
);

/** Answers unary gRPC calls, as a listener for an HTTP/2 `stream` event. `onShutdown` runs once that call is answered. */
export function grpcHandler(
  service: Service,
  onShutdown: () => void,
): (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void {
  return (stream, { ":path": path = "" }) => {
    // The engine may cancel a call or go away; there is nobody to tell.
    stream.on("error", () => {});
    const method = methods.get(path);
    if (path === SHUTDOWN) {
      stream.once("close", onShutdown).resume();
      send(stream, new Uint8Array());
    } else if (method) {
      answer(stream, service, method).catch((error) => refuse(stream, STATUS.internal, String(error)));
    } else {
      refuse(stream, STATUS.unimplemented, `${path} is not implemented`);
    }
  };
}

async function answer(stream: ServerHttp2Stream, service: Service, method: DescMethod): Promise<void> {
  const frame = await receive(stream);
  if (!frame) return refuse(stream, STATUS.resourceExhausted, `The request is over ${MAX_MESSAGE_BYTES >> 20} MiB`);
  const call = service[method.localName as keyof Service] as (request: unknown) => Promise<Record<string, unknown>>;
  const reply = await call(fromBinary(method.input, frame.subarray(PREFIX_BYTES)));
  send(stream, toBinary(method.output, create(method.output, reply)));
}

/** Resolves to `undefined` as soon as the request says that it is too large. */
function receive(stream: ServerHttp2Stream): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      const isTooLarge =
        chunks.length === 0 && chunk.length >= PREFIX_BYTES && chunk.readUInt32BE(1) > MAX_MESSAGE_BYTES;
      if (isTooLarge) resolve(undefined);
      chunks.push(chunk);
    });
    stream.on("end", () => resolve(Buffer.concat(chunks)));
  });
}

function send(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.destroyed) return;
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": STATUS.ok }));
  stream.end(Buffer.concat([prefix, message]));
}

function refuse(stream: ServerHttp2Stream, status: number, message: string): void {
  if (stream.destroyed || stream.headersSent) return;
  stream.respond(
    { ...HEADERS, "grpc-status": status, "grpc-message": encodeURIComponent(message) },
    { endStream: true },
  );
  stream.close();
}
