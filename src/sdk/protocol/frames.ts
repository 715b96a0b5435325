import type { IncomingHttpHeaders, ServerHttp2Stream } from "node:http2";

/** Answers one call, given its path and its encoded message: with a message, with a stream's, or not at all. */
export type Answerer = (path: string, message: Uint8Array) => Promise<Uint8Array | Uint8Array[] | undefined>;

export type StreamListener = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void;

const STATUS = { ok: 0, resourceExhausted: 8, unimplemented: 12, internal: 13 };
const HEADERS = { ":status": 200, "content-type": "application/grpc" };
/** Those of the plugin system itself. Some are streams whose request never ends. */
const PLUGIN_CALLS = "/plugin.";
const SHUTDOWN = "/plugin.GRPCController/Shutdown";
/** A flag byte for compression, which the engines never use, and the length. */
const PREFIX_BYTES = 5;
/** The most that the engines themselves accept. */
const MAX_MESSAGE_BYTES = 256 << 20;

/** Speaks gRPC on an HTTP/2 stream, and knows no message. `onShutdown` runs once that call is answered. */
export function streamListener(answerer: Answerer, onShutdown: () => void): StreamListener {
  return (stream, { ":path": path = "" }) => {
    // The engine may cancel a call or go away; there is nobody to tell.
    stream.on("error", () => {});
    if (path === SHUTDOWN) {
      stream.once("close", onShutdown).resume();
      send(stream, [new Uint8Array()]);
    } else if (path.startsWith(PLUGIN_CALLS)) {
      refuse(stream, STATUS.unimplemented, `${path} is not implemented`);
    } else {
      answer(stream, answerer, path).catch((error) => refuse(stream, STATUS.internal, String(error)));
    }
  };
}

async function answer(stream: ServerHttp2Stream, answerer: Answerer, path: string): Promise<void> {
  const frame = await receive(stream);
  if (!frame) return refuse(stream, STATUS.resourceExhausted, `The request is over ${MAX_MESSAGE_BYTES >> 20} MiB`);
  const reply = await answerer(path, frame.subarray(PREFIX_BYTES));
  if (reply) send(stream, [reply].flat());
  else refuse(stream, STATUS.unimplemented, `${path} is not implemented`);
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

function send(stream: ServerHttp2Stream, messages: readonly Uint8Array[]): void {
  if (stream.destroyed) return;
  const frames = messages.flatMap((message) => {
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeUInt32BE(message.length, 1);
    return [prefix, message];
  });
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": STATUS.ok }));
  stream.end(Buffer.concat(frames));
}

function refuse(stream: ServerHttp2Stream, status: number, message: string): void {
  if (stream.destroyed || stream.headersSent) return;
  stream.respond(
    { ...HEADERS, "grpc-status": status, "grpc-message": encodeURIComponent(message) },
    { endStream: true },
  );
  stream.close();
}
