import { expect, test } from "vitest";
import { loopbackUrl } from "./download.ts";

test.for([
  ["http://127.0.0.1:8080/a", "http://127.0.0.1:8080/a"],
  ["http://localhost/a", "http://127.0.0.1/a"],
  ["http://[::1]/a", "http://[::1]/a"],
  ["http://images.example/a", undefined],
  ["http://127.0.0.1.example/a", undefined],
  ["http://127.0.0.1@images.example/a", undefined],
  ["file:///a", undefined],
  ["disk.raw", undefined],
])("%s is fetched as %s", ([text = "", expected]) => expect(loopbackUrl(text)?.href).toBe(expected));
