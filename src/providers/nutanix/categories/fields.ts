import { type Field, string } from "../../../sdk/index.ts";

const LONGEST = 64;

/** A category's key or value. */
export const namePart = (description: string): Field<string> =>
  string(description)
    .required()
    .check((text) =>
      text !== "" && [...text].length <= LONGEST ? undefined : `must have from 1 to ${LONGEST} characters`,
    );
