import type { Check } from "../../sdk/index.ts";

export function between(lowest: number, highest: number): Check<number> {
  return (value) => (value >= lowest && value <= highest ? undefined : `must be from ${lowest} to ${highest}`);
}

export function atLeast(lowest: number): Check<number> {
  return (value) => (value >= lowest ? undefined : `must be at least ${lowest}`);
}

export function isNotEmpty(text: string): string | undefined {
  return text === "" ? "cannot be empty" : undefined;
}

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text);
}
