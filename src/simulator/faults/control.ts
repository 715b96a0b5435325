import { BodyError, readJson } from "../core/json.ts";
import type { FaultControl } from "./injector.ts";
import { SpecError } from "./spec.ts";

export const FAULTS_PATH: string = "/freehold/faults";

/** Answers a request for `FAULTS_PATH`. */
export async function controlFaults(faults: FaultControl, request: Request): Promise<Response> {
  switch (request.method) {
    case "GET":
      return Response.json(faults.report());
    case "PUT":
      try {
        faults.set(await readJson(request));
        return Response.json(faults.report());
      } catch (error) {
        if (!(error instanceof SpecError || error instanceof BodyError)) throw error;
        return Response.json({ message: error.message }, { status: 400 });
      }
    case "DELETE":
      faults.set({});
      return new Response(null, { status: 204 });
    default:
      return Response.json(
        { message: `${FAULTS_PATH} takes GET, PUT and DELETE, not ${request.method}.` },
        { status: 405, headers: { allow: "GET, PUT, DELETE" } },
      );
  }
}
