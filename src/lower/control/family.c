#include "lower/families.h"

extern const Lowering array_lowerings[];
extern const Lowering branch_lowerings[];
extern const Lowering loop_lowerings[];
extern const Lowering recurrent_block_lowerings[];

const Lowering *const control_family[] = {array_lowerings, branch_lowerings, loop_lowerings,
                                          recurrent_block_lowerings, NULL};
