#include "lower/families.h"
#include "lower/sequence/sequence.h"

const Lowering *const sequence_family[] = {decoder_lowerings, lod_lowerings,
                                           lod_recurrent_lowerings, rnn_lowerings, NULL};
