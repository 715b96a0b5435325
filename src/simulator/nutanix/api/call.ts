import type { z } from "zod";
import { ShapeError } from "./errors.ts";
import { parse, withoutClientKeys } from "./shapes.ts";
import { withoutNewerFields } from "./versions.ts";

/** One request, as a handler sees it. */
export class Call {
  readonly request: Request;
  readonly query: URLSearchParams;
  /** Whether it came through a v4.0 path. */
  readonly isOldest: boolean;
  readonly #parameters: Readonly<Record<string, string>>;
  readonly #body: unknown;

  constructor(request: Request, parameters: Readonly<Record<string, string>>, body: unknown, isOldest = false) {
    this.request = request;
    this.query = new URL(request.url).searchParams;
    this.isOldest = isOldest;
    this.#parameters = parameters;
    this.#body = body;
  }

  /** The value of `:name` in the route's path. */
  param(name: string): string {
    const value = this.#parameters[name];
    if (value === undefined) throw new Error(`The route has no parameter ${name}.`);
    return value;
  }

  body<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const body = parse(schema, withoutClientKeys(this.#body));
    if (this.isOldest) {
      withoutNewerFields(body, (path) => {
        throw new ShapeError([{ path, message: "v4.0 has no such field" }]);
      });
    }
    return body;
  }

  /** For actions that take no body, not even `{}`. */
  refuseBody(): void {
    if (this.#body !== undefined) throw new ShapeError([{ path: "/", message: "This operation takes no body" }]);
  }
}
