/* The list of what went wrong or is worth knowing. */
#ifndef P2O_BASE_DIAGNOSTICS_H
#define P2O_BASE_DIAGNOSTICS_H

#include "base/map.h"
#include "base/phrase.h"

typedef enum {
#define CODE(id, name, class, option, meaning, advice) CODE_##id,
#include "base/codes.def"
    CODE_COUNT
} Code;

/* base/codes.def explains these. */
typedef enum { CLASS_ERROR, CLASS_INEXACT, CLASS_CONDITION, CLASS_FACT } CodeClass;

CodeClass code_class(Code code);
/* Whether a code has this name, and is one that the user can allow. */
bool is_allowable(const char *name);

/* Records an error and jumps out of the innermost attempt. Messages are whole sentences that start
 * in lower case and have no final full stop; advice is capitalised and has one. */
_Noreturn void fail(Ctx *ctx, Code code, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void fail_advising(Ctx *ctx, Code code, const char *advice, const char *format, ...)
    PRINTF_LIKE(4);
/* For a value of the library's option `option` that cannot be used. `advice` may be NULL. */
_Noreturn void reject_option(Ctx *ctx, const char *option, const char *advice, const char *format,
                             ...) PRINTF_LIKE(4);

/* Records a diagnostic and goes on, so that one run can list every problem. The code's class
 * decides whether the conversion has failed. */
void diagnose(Ctx *ctx, Code code, const char *format, ...) PRINTF_LIKE(3);
void diagnose_advising(Ctx *ctx, Code code, const char *advice, const char *format, ...)
    PRINTF_LIKE(4);

/* Equal messages about operators of one type are one diagnostic, with a count and the first place.
 */
typedef struct {
    P2oDiagnostic text;
    Code code;
    const char *option; /* the one that it concerns, or NULL */
    Map origins;        /* a loop's body is lowered more than once, and must count once */
} Diagnostic;

/* Errors come first, then warnings, then notices. NULL past the last. */
const Diagnostic *diagnostic_at(const Ctx *ctx, size_t index);

/* The codes that the options have let through, joined by commas. NULL for none. */
const char *allowed_codes(Ctx *ctx);

/* To take back what a discarded piece of work said. */
int diagnostic_count(const Ctx *ctx);
void keep_diagnostics(Ctx *ctx, int count);

#endif
