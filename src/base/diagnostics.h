/* The list of what went wrong or is worth knowing. */
#ifndef P2O_BASE_DIAGNOSTICS_H
#define P2O_BASE_DIAGNOSTICS_H

#include "base/text.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTICE } Severity;

/* Equal messages about operators of one type are one diagnostic, with a count and the first place.
 * A NULL `advice` is the code's own. */
void record_diagnostic(Ctx *ctx, Severity severity, Code code, const char *message,
                       const char *advice);

/* To take back what a discarded piece of work said. */
int diagnostic_count(const Ctx *ctx);
void keep_diagnostics(Ctx *ctx, int count);

/* Writes the report's member `diagnostics`, errors first. */
void describe_diagnostics(Text *json, const Ctx *ctx);

#endif
