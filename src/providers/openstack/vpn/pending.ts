// A service and a connection are PENDING_CREATE until an agent reports on them. On a healthy cloud that never happens
// to a service without a connection, or to a connection that is switched off. So no create waits for a status.
import { ApiError, type Cloud, type Kind } from "../client/index.ts";

/** How long an agent that has been told of an object may take to report on it. */
const REPORT_MS = 60_000;

function isPendingRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.type === "VPNStateInvalidToUpdate";
}

/** Neutron refuses to update what is pending. `whyNoReport` gives the reason, if waiting would be in vain. */
export async function updateOnceReported(
  cloud: Cloud,
  kind: Kind<unknown>,
  id: string,
  body: object,
  whyNoReport: () => Promise<string | undefined>,
): Promise<void> {
  const update = (): Promise<void> => cloud.update(kind, id, body);
  try {
    return await update();
  } catch (error) {
    if (!isPendingRefusal(error)) throw error;
    const reason = await whyNoReport();
    if (reason) throw withAdvice(error, reason);
  }
  await cloud.whileBusy(update, isPendingRefusal, REPORT_MS).catch((error: unknown) => {
    throw isPendingRefusal(error) ? withAdvice(error, "No VPN agent has reported on it yet.") : error;
  });
}

function withAdvice({ message }: Error, reason: string): Error {
  return new Error(`${message}\n\n${reason} While it is pending, the only way to change it is to plan with -replace.`);
}
