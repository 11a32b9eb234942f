/* Every rule that depends on Paddle's release. */
#ifndef P2O_PADDLE_RELEASES_H
#define P2O_PADDLE_RELEASES_H

#include "paddle/program.h"

typedef enum {
#define RULE(id, since, unsure, words) id,
#include "paddle/releases.def"
} ReleaseRule;

/* Whether the program's release has the rule. Where the file does not tell, a notice says what was
 * assumed, so ask only where the answer matters. */
bool has_rule(Ctx *ctx, const Program *program, ReleaseRule rule);

/* For `named_release`, from text such as "2.6", "2.6.1" or "3.0.0b2". 0 for other text. */
int64_t parse_release(const char *text);

#endif
