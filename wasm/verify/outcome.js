/** @import { Conversion, Report } from "../types.js" */

/**
 * The findings of a conversion that was asked to verify, whether it passed or not.
 * @param {Promise<Conversion>} conversion
 */
export async function outcomeOf(conversion) {
  const { report } = await conversion.catch((error) => {
    if (!error?.report?.verification) throw error;
    return /** @type {{ report: Report }} */ (error);
  });
  return /** @type {import("./types.js").Verification} */ (report.verification);
}
