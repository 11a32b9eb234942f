#include "lower/families.h"

extern const Lowering decode_lowerings[];
extern const Lowering nms_lowerings[];
extern const Lowering prior_lowerings[];
extern const Lowering proposal_lowerings[];
extern const Lowering sampling_lowerings[];

const Lowering *const detection_family[] = {
    decode_lowerings, nms_lowerings, prior_lowerings, proposal_lowerings, sampling_lowerings, NULL,
};
