#include "lower/extra/extra.h"
#include "lower/families.h"

const Lowering *const extra_family[] = {
    counting_lowerings, layer_lowerings, loss_lowerings, scan_lowerings, NULL,
};
