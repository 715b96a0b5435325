import type { Instance } from "./state.ts";

/** A machine as state describes it. None of its text has been checked. */
export interface Server {
  instance: Instance;
  id: string;
  name: string;
  /** Addresses that it holds itself, the best first. */
  fixed: string[];
  /** Addresses that lead to it from outside, the best first. */
  floating: string[];
  /** Metadata, tags or categories. A key may repeat. */
  tags: [key: string, value: string][];
  /** The account that the cloud made, if it says. */
  user?: string;
}

/** Hears what the user should know: a line of text. */
export type Report = (line: string) => void;
