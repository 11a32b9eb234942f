#include "paddle/releases.h"

#include <stdlib.h>

/* Twice the number that a legacy file states, so that a release's betas fit in before it. */
#define BETA(major, minor, patch) (2 * ((major)*1000000 + (minor)*1000 + (patch)))
#define RELEASE(major, minor, patch) (BETA(major, minor, patch) + 1)

enum { OLDER, NEWER, LAST_PATCH = 999 };

static const struct {
    int since;
    bool is_assumed;
    const char *words;
} rules[] = {
#define RULE(id, since, unsure, words) {since, unsure, words},
#include "paddle/releases.def"
};

typedef struct {
    int64_t earliest;
    int64_t latest;
} Releases;

/* Those that may have written the program. */
static Releases writers_of(const Program *program)
{
    int64_t version = min_int(program->version, INT32_MAX);
    if (program->named_release)
        return (Releases){program->named_release, program->named_release};
    if (program->dialect == P2O_PIR) {
        /* Format 1 came with Paddle 3.0, and each later one with the next release. Development
         * builds write 0. */
        int64_t minor = version > 0 ? version - 1 : LAST_PATCH;
        return (Releases){minor ? RELEASE(3, minor, 0) : BETA(3, 0, 0),
                          RELEASE(3, minor, LAST_PATCH)};
    }
    bool is_open = !version || BETA(0, 0, version) == BETA(2, 4, 2);
    return (Releases){BETA(0, 0, version) + (version != 3000000),
                      is_open ? INT64_MAX : RELEASE(0, 0, version)};
}

bool has_rule(Ctx *ctx, const Program *program, ReleaseRule rule)
{
    Releases writers = writers_of(program);
    int since = rules[rule].since;
    if (writers.earliest >= since || writers.latest < since)
        return writers.earliest >= since;
    const char *release =
        format_text(ctx, "%d.%d.%d", since / 2000000, since / 2000 % 1000, since / 2 % 1000);
    if (rules[rule].is_assumed)
        diagnose(ctx, CODE_RELEASE_ASSUMED,
                 "from Paddle %s on, %s; the file does not tell its release, and is taken to be "
                 "that new",
                 release, rules[rule].words);
    else
        diagnose(ctx, CODE_RELEASE_ASSUMED,
                 "from Paddle %s on, %s; the file does not tell its release, and is taken to be "
                 "older",
                 release, rules[rule].words);
    return rules[rule].is_assumed;
}

int64_t parse_release(const char *text)
{
    int64_t parts[3] = {0};
    int count = 0;
    for (char *end; count < 3 && *text >= '0' && *text <= '9'; text = end + (*end == '.')) {
        parts[count] = strtoll(text, &end, 10);
        if (parts[count++] > LAST_PATCH)
            return 0;
    }
    text += *text == '-';
    bool is_beta = *text == 'b' || starts_with(text, "rc") || starts_with(text, "dev");
    if (count < 2 || !parts[0] || (*text && !is_beta && !starts_with(text, "post")))
        return 0;
    return BETA(parts[0], parts[1], parts[2]) + !is_beta;
}
