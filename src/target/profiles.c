/* From the options to a Target. */
#include <string.h>

#include "base/limits.h"
#include "target/target.h"

/* Their rewrites cost little or nothing, so every file gets them, and runs in more places. */
static const unsigned common_quirks =
    ORT_OPTIMIZER | ORT_KERNELS | OPENCV_4_BUGS | SATURATING_INT8 | SPLIT_NEEDS_SIZES;

static const Profile profiles[] = {
#define PROFILE(...) {__VA_ARGS__},
#include "target/profiles.def"
};

const Profile *profile_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(profiles); i++)
        if (!name || same_text(name, profiles[i].name))
            return &profiles[i];
    return NULL;
}

const char *profile_names(void)
{
    static const char names[] =
#define PROFILE(name, ...) ", " name
#include "target/profiles.def"
        ;
    return names + 2;
}

const char *profiles_json(void)
{
    return "["
#define PROFILE(name, runtime, opset, rank, rules, dtypes, operators, uses)                        \
    "[" #name "," #runtime "," #opset "," #rank ",\"" #rules "\"," #dtypes "," #operators          \
    "," #uses "],"
#include "target/profiles.def"
           "null]";
}

static bool is_listed(const char *list, const char *name)
{
    return has_word(list, name) == starts_with(list, "only");
}

static void rule_out_uses(Target *target, const char *list)
{
    while (*list) {
        char word[64] = {0};
        size_t length = strcspn(list, " ");
        memcpy(word, list, length);
        list += length + (list[length] == ' ');
        char *use = strchr(word, ':');
        *use++ = 0;
        int row = use_named(use);
        for (OnnxOp op = OP_NONE + 1; op < OP_COUNT; op++) {
            if (!same_text(word, "*") && !same_text(word, operator_name(op)))
                continue;
            target->lacks_a_use[op] = true;
            if (row >= 0)
                target->lacked_uses[op][row] = true;
            else
                target->lacked_dtypes[op] |= 1U << dtype_of_name(use);
        }
    }
}

Target target_for(const P2oOptions *options, int opset)
{
    const Profile *profile = profile_named(options->target);
    Target target = {profile->name, opset, common_quirks | profile->rules, profile->highest_rank};
    for (DType dtype = NO_DTYPE + 1; dtype <= BF16; dtype++)
        target.dtypes |= (unsigned)is_listed(profile->dtypes, dtype_name(dtype)) << dtype;
    for (OnnxOp op = OP_NONE + 1; op < OP_COUNT; op++)
        target.lacks[op] = op != OP_Custom && !is_listed(profile->operators, operator_name(op));
    rule_out_uses(&target, profile->lacked_uses);
    for (size_t i = 0; i < options->avoid_count; i++)
        target.lacks[operator_named(options->avoid[i])] = true;
    target.quirks |=
        (target.lacks[OP_Loop] ? PLAIN_NMS : 0) | (options->target ? 0 : UNNAMED_RUNTIME);
    enum { SHORT_LOOP = 5000 };
    if (target.lacks[OP_Loop] || target.quirks & UNROLLS_SHORT_LOOPS)
        target.unroll_limit = target.quirks & UNROLLS_SHORT_LOOPS ? SHORT_LOOP : MAX_UNROLLED_NODES;
    return target;
}
