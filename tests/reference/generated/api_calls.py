"""How the sweep calls each public name of Paddle, and which names compute nothing to convert."""

from table import T, V

INPUTS = {
    "x": T([2, 4, 6]),
    "y": T([2, 4, 6]),
    "positive": T([2, 4, 6], between=(1.1, 3)),
    "unit": T([2, 4, 6], between=(0.05, 0.95)),
    "odd": V([1.5, float("nan"), float("inf"), -float("inf"), -0.0, -2.0]),
    "m": T([4, 4]),
    "n": T([4, 4]),
    "r": T([4, 4]),
    "v": T([4]),
    "u": T([4], between=(0.5, 2)),
    "ascending": V([-1.0, 0.0, 0.5, 1.0]),
    "signs": V([1.0, -1.0, -1.0, 1.0]),
    "cube": T([2, 4, 4]),
    "image": T([2, 4, 4, 4]),
    "volume": T([1, 4, 4, 4, 4]),
    "grid": T([2, 3, 3, 2], between=(-1, 1)),
    "many": T([4000], between=(0.2, 0.8)),
    "i": T([3, 4], "int64"),
    "j": T([3, 4], "int64", (1, 5)),
    "ids": V([2, 0, 3, 1]),
    "some": V([3, 1]),
    "picks": T([4, 2], "int64", (0, 3)),
    "p": T([4, 4], "bool"),
    "q": T([4, 4], "bool"),
}

# Arguments, then the names that take them. `{}` in the arguments makes them the whole expression.
PADDLE = {
    "x": """abs amax amin angle argmax argmin argsort asinh assign atan atleast_1d atleast_2d
        atleast_3d ceil clone conj cos cosh count_nonzero cumsum cumulative_trapezoid deg2rad
        diag_embed diagonal diff erf exp expm1 flatten floor frac frexp i0 i0e i1 i1e is_empty
        isreal logcumsumexp logsumexp matrix_transpose max mean median min msort nanmean
        nanmedian nansum neg negative numel ones_like positive prod rad2deg ravel reciprocal
        round sgn shape sign signbit sin sinc sinh sort square squeeze stanh std sum tanh trace
        trapezoid tril triu trunc unbind unstack var zeros_like""",
    "positive": "acosh digamma gammaln lgamma log log10 log1p log2 rsqrt sqrt",
    "unit": "acos asin atanh erfinv logit tan",
    "odd": "isfinite isinf isnan isneginf isposinf nan_to_num",
    "x, y": """add allclose atan2 cdist copysign dist div divide eq equal equal_all fmax fmin
        greater_equal greater_than gt heaviside hypot inner isclose less less_equal less_than
        logaddexp maximum minimum mul multiply nextafter not_equal subtract true_divide
        vecdot""",
    "positive, unit": "floor_mod gammainc gammaincc mod pow remainder",
    "positive, 1": "multigammaln polygamma",
    "[x, y]": """add_n broadcast_tensors cat column_stack concat concatenate dstack hstack
        row_stack stack vstack""",
    "x, 1": "cummax cummin cumprod flip kthvalue mode reverse roll softmax unsqueeze",
    "x, 2": "chunk dsplit hsplit repeat_interleave scale split tensor_split topk vsplit",
    "x, 0, 1": "clamp clip moveaxis swapaxes swapdims",
    "x, [2, 0, 1]": "permute transpose",
    "x, [2, 2, 4, 6]": "broadcast_to expand",
    "x, [8, 6]": "reshape view",
    "x, [1, 2, 2]": "crop tile",
    "x, 0.3": "full_like nanquantile quantile",
    "x, 'int32'": "cast",
    "x, 1, 1, 2": "narrow",
    "x, 2, 3, 2": "unfold",
    "x, 2, [2, 3]": "unflatten",
    "x, 2.0, 1, 1.5": "renorm",
    "x, [3, 2], [4, 1]": "as_strided",
    "x, [1], [1], [3]": "slice",
    "x, [2], [0], [5], [2]": "strided_slice",
    "x, y[:, :2], [1], [0], [4], [2]": "slice_scatter",
    "x, y[:, 0], 1, 2": "select_scatter",
    "x, y[0]": "reduce_as",
    "x, y, unit": "lerp",
    "x[..., :3], y[..., :3]": "cross",
    "x, ascending": "bucketize",
    "ascending, v": "searchsorted",
    "cube, x": "bmm",
    "y, cube, x": "baddbmm",
    "'bij,bjk->bik', cube, x": "einsum",
    "m": "diag pdist rot90 t",
    "m, n": "kron matmul mm tensordot",
    "m, n, r": "addmm",
    "[m, n]": "block_diag",
    "m, v": "diagonal_scatter mv",
    "m, n.flatten()": "view_as",
    "m, ids": "gather index_select take",
    "m, picks": "gather_nd index_sample",
    "m, picks, 1": "take_along_axis take_along_dim",
    "m, ids[:, None], v[:, None], 1": "put_along_axis",
    "m, 1, picks, n[:, :2]": "scatter_add",
    "m, 1, picks, n[:, :2], 'sum'": "scatter_reduce",
    "m, ids, n": "scatter",
    "m, picks, v": "scatter_nd_add",
    "picks, v, [4, 4]": "scatter_nd",
    "m, ids, 0, n": "index_add",
    "m, some, 0, 1.5": "index_fill",
    "m, (ids,), n": "index_put",
    "[m, n], ids[:, None].astype('int32') % 2": "multiplex",
    "m, p": "masked_select",
    "m, p, 1.5": "masked_fill",
    "m, p, n": "masked_scatter",
    "p, m, n": "where",
    "v": "combinations diagflat histogram histogram_bin_edges vander",
    "v[:1] + 1": "increment",
    "v, u": "dot ger meshgrid outer",
    "[v, u]": "cartesian_prod",
    "v, m": "expand_as",
    "v, ids": "ldexp",
    "m[:, :2], 2": "histogramdd",
    "i": "argwhere bitwise_invert bitwise_not nonzero unique unique_consecutive",
    "i, j": """bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor
        floor_divide gcd isin lcm""",
    "j.flatten()": "bincount",
    "ids[:, None], 4, 2, 1": "shard_index",
    "p": "all any logical_not",
    "p, q": "logical_and logical_or logical_xor",
    "{}(paddle.shape(m)) + m": "ones zeros",
    "{}(paddle.shape(m), 2.5) + m": "full",
    "paddle.shape({}(paddle.shape(m)))": "empty",
    "paddle.shape({}(m))": "empty_like",
    "{}(4) + m": "eye",
    "{}(m).astype('float32') + m": "rank",
    "{}(4, 4)[0, :4] + ids": "tril_indices triu_indices",
    "{}(0, 8, 2).astype('int64') + ids": "arange",
    "{}(0, 3, 1) + v": "range",
    "{}(0, 1, 4) + v": "linspace logspace",
    "{}([1.0, 2.0, 3.0, 4.0]) + v": "as_tensor to_tensor",
    "paddle.as_real({}(u, v))": "complex polar",
    "paddle.as_real({}(grid))": "as_complex view_as_complex",
    "{}(paddle.complex(u, v))": "as_real imag real view_as_real",
}

RANDOM = {
    "many": "bernoulli poisson standard_gamma",
    "{}(many) + many": "rand_like randn_like",
    "many, 0, 5": "randint_like",
    "many[:4], 4000, True": "multinomial",
    "paddle.full([4000], 9), many": "binomial",
    "{}(shape=paddle.shape(many))": "log_normal normal rand randn standard_normal uniform",
    "{}(0, 5, paddle.shape(many))": "randint",
    "{}(4000) + many.astype('int64')": "randperm",
    "many.reshape([-1, 4])": "nn.functional.gumbel_softmax",
}

FUNCTIONAL = {
    "x": """celu elu gelu glu hardshrink hardsigmoid hardswish hardtanh label_smooth leaky_relu
        log_sigmoid log_softmax mish normalize relu relu6 selu sigmoid silu softmax softplus
        softshrink softsign swish tanh tanhshrink thresholded_relu""",
    "x, training=False": "alpha_dropout dropout dropout1d feature_alpha_dropout rrelu",
    "image, training=False": "dropout2d",
    "volume, training=False": "dropout3d",
    "x, 2": "adaptive_avg_pool1d adaptive_max_pool1d avg_pool1d max_pool1d",
    "image, 2": """adaptive_avg_pool2d adaptive_max_pool2d avg_pool2d channel_shuffle group_norm
        max_pool2d maxout pixel_shuffle pixel_unshuffle temporal_shift unfold""",
    "volume, 2": "adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d max_pool3d",
    "image, 3": "local_response_norm",
    "x, 2.0, 2": "lp_pool1d",
    "image, 2.0, 2": "lp_pool2d",
    "image, 3, random_u=0.3": "fractional_max_pool2d",
    "volume, 3, random_u=0.3": "fractional_max_pool3d",
    "*F.max_pool1d(x, 2, return_mask=True), 2": "max_unpool1d",
    "*F.max_pool2d(image, 2, return_mask=True), 2": "max_unpool2d",
    "*F.max_pool3d(volume, 2, return_mask=True), 2": "max_unpool3d",
    "x, y[..., :3]": "conv1d",
    "x, cube.reshape([4, 4, 2])": "conv1d_transpose",
    "image, m.reshape([4, 4, 1, 1])": "conv2d conv2d_transpose",
    "volume, m.reshape([4, 4, 1, 1, 1])": "conv3d conv3d_transpose",
    "image, [1, 0, 2, 1]": "pad zeropad2d",
    "image, [6, 7]": "interpolate upsample",
    "image, grid": "grid_sample",
    "x[:, :2, :3], [2, 1, 3, 4]": "affine_grid",
    "x, [3, 4], 2": "fold",
    "image, v, u, u, v": "batch_norm",
    "image, weight=u, bias=v": "instance_norm",
    "image, v": "prelu",
    "x, 6": "layer_norm",
    "m, n, v": "linear",
    "m, n, cube": "bilinear",
    "picks, m": "embedding",
    "ids, 5": "one_hot sequence_mask",
    "picks.reshape([2, 2, 2]), picks.reshape([2, 2, 2]) % 2": "gather_tree",
    "image, image.flip(1), image.flip(2), training=False": "scaled_dot_product_attention",
    "x, y": """cosine_similarity l1_loss mse_loss pairwise_distance smooth_l1_loss
        square_error_cost""",
    "x, unit": "binary_cross_entropy_with_logits kl_div poisson_nll_loss sigmoid_focal_loss",
    "unit, unit.flip(0)": "binary_cross_entropy",
    "unit.reshape([-1, 1]), unit.flip(0).reshape([-1, 1])": "log_loss",
    "x, y, unit": "gaussian_nll_loss",
    "m, ids": "cross_entropy multi_margin_loss nll_loss",
    "m, ids[:, None]": "dice_loss softmax_with_cross_entropy",
    "m, n, r": "triplet_margin_loss triplet_margin_with_distance_loss",
    "m, n, signs": "cosine_embedding_loss npair_loss",
    "v, signs": "hinge_embedding_loss soft_margin_loss",
    "v, u, signs": "margin_ranking_loss",
    "m, p.astype('float32')": "multi_label_soft_margin_loss",
    "m, p.astype('int64')": "multi_label_margin_loss",
    "m, ids[:, None], 4, n[:3]": "hsigmoid_loss",
    "m, ids, n[:, :3], [[r[:, :2], r[:2, :2]]], [2, 4]": "adaptive_log_softmax_with_loss",
    "x.transpose([2, 0, 1]), (picks[:2] % 3 + 1).astype('int32'), some * 0 + 6, some * 0 + 2": (
        "ctc_loss"
    ),
    """image[:, :, :3], (picks[:2] % 3 + 1).astype('int32'), (some * 0 + 4).astype('int32'),
        (some * 0 + 2).astype('int32')""": "rnnt_loss",
}

# A layer's own arguments, then after the bar those of its call.
LAYERS = {
    "| x": """AlphaDropout CELU Dropout ELU FeatureAlphaDropout Flatten GELU GLU Hardshrink
        Hardsigmoid Hardswish Hardtanh Identity LeakyReLU LogSigmoid LogSoftmax Mish PReLU RReLU
        ReLU ReLU6 SELU Sigmoid Silu Softmax Softmax2D Softplus Softshrink Softsign Swish Tanh
        Tanhshrink ThresholdedReLU""",
    "| image": "Dropout2D",
    "| volume": "Dropout3D",
    "4 | x": "AdaptiveAvgPool1D AdaptiveMaxPool1D BatchNorm1D InstanceNorm1D Pad1D ZeroPad1D",
    "2 | x": "AvgPool1D MaxPool1D",
    "4 | image": "BatchNorm BatchNorm2D InstanceNorm2D LayerNorm SyncBatchNorm",
    "2 | image": """AdaptiveAvgPool2D AdaptiveMaxPool2D AvgPool2D ChannelShuffle MaxPool2D Maxout
        Pad2D PixelShuffle PixelUnshuffle Unfold ZeroPad2D""",
    "3 | image": "LocalResponseNorm",
    "4 | volume": "BatchNorm3D InstanceNorm3D",
    "2 | volume": "AdaptiveAvgPool3D AdaptiveMaxPool3D AvgPool3D MaxPool3D Pad3D ZeroPad3D",
    "4, 2, 3 | x": "Conv1D Conv1DTranspose Conv1d",
    "4, 2, 3 | image": "Conv2D Conv2DTranspose Conv2d",
    "4, 2, 3 | volume": "Conv3D Conv3DTranspose Conv3d",
    "2.0, 2 | x": "LPPool1D",
    "2.0, 2 | image": "LPPool2D",
    "2, 4 | image": "GroupNorm",
    "3, random_u=0.3 | image": "FractionalMaxPool2D",
    "3, random_u=0.3 | volume": "FractionalMaxPool3D",
    "2 | *F.max_pool1d(x, 2, return_mask=True)": "MaxUnPool1D",
    "2 | *F.max_pool2d(image, 2, return_mask=True)": "MaxUnPool2D",
    "2 | *F.max_pool3d(volume, 2, return_mask=True)": "MaxUnPool3D",
    "[6, 7] | image": "Upsample UpsamplingBilinear2D UpsamplingNearest2D",
    "[3, 4], 2 | x": "Fold",
    "2, [2, 3] | x": "Unflatten",
    "[4, 4] | m": "SpectralNorm",
    "4, 3 | picks": "Embedding",
    "4, 3 | m": "GRUCell LSTMCell Linear SimpleRNNCell",
    "4, 3 | cube": "GRU LSTM SimpleRNN",
    "4, 4, 2 | m, n": "Bilinear",
    "nn.GRUCell(4, 3) | cube": "RNN",
    "nn.GRUCell(4, 3), nn.GRUCell(4, 3) | cube": "BiRNN",
    "nn.Linear(4, 3), nn.ReLU() | m": "Sequential",
    "4, 2 | cube": "MultiHeadAttention",
    "4, 2, 8 | cube": "TransformerEncoderLayer",
    "4, 2, 8 | cube, cube.flip(1)": "TransformerDecoderLayer",
    "4, 2, 1, 1, 8 | cube, cube.flip(1)": "Transformer",
    "nn.TransformerEncoderLayer(4, 2, 8), 2 | cube": "TransformerEncoder",
    "nn.TransformerDecoderLayer(4, 2, 8), 2 | cube, cube.flip(1)": "TransformerDecoder",
    "4, 4 | m, ids[:, None]": "HSigmoidLoss",
    "4, 4, [2], div_value=2.0 | m, ids": "AdaptiveLogSoftmaxWithLoss",
    """paddle.nn.dynamic_decode({}(nn.GRUCell(4, 4), 0, 1, 2, nn.Embedding(4, 4)), m,
        max_step_num=3)[0]""": "BeamSearchDecoder",
    """{}(nn.BeamSearchDecoder(nn.GRUCell(4, 4), 0, 1, 2, nn.Embedding(4, 4)), m,
        max_step_num=3)[0]""": "dynamic_decode",
}

# Layers that are called as the function of the same name is, with no arguments of their own.
LIKE_FUNCTIONS = {
    "BCELoss": "binary_cross_entropy",
    "BCEWithLogitsLoss": "binary_cross_entropy_with_logits",
    "CrossEntropyLoss": "cross_entropy",
    "KLDivLoss": "kl_div",
}

# Types, devices, settings, files, containers, training and functions of Python values.
NOT_COMPUTING = """
    BFloat16Tensor BoolTensor ByteTensor CPUPlace CUDAPinnedPlace CUDAPlace CharTensor
    ClipGradByGlobalNorm
    ClipGradByNorm ClipGradByValue DataParallel DoubleTensor FloatTensor HalfTensor IntTensor Layer
    LayerDict LayerList LazyGuard LongTensor MmapStorage Model ParamAttr Parameter ParameterDict
    ParameterList RNNCellBase ShortTensor Tensor XPUPinnedPlace batch bfloat16 bool broadcast_shape
    broadcast_shapes check_shape class_center_sample complex128 complex64 create_parameter
    disable_signal_handler disable_static dtype e enable_grad enable_static finfo float16 float32
    float64 float8_e4m3fn float8_e5m2 flops from_dlpack get_autocast_cpu_dtype get_autocast_dtype
    get_autocast_gpu_dtype get_cuda_rng_state get_default_dtype get_flags get_rng_state grad iinfo
    in_dynamic_mode inf int16 int32 int64 int8 is_autocast_enabled is_complex is_floating_point
    is_grad_enabled is_integer is_tensor load nan newaxis no_grad pi pstring raw save seed
    set_cuda_rng_state set_default_dtype set_flags set_grad_enabled set_printoptions set_rng_state
    summary to_dlpack tolist uint8"""

# Paddle has no CPU kernel to compare these with.
GPU_ONLY = """
    flash_attention_v3_varlen flash_attn_qkvpacked flash_attn_varlen_qkvpacked flashmask_attention
    margin_cross_entropy moe_permute moe_unpermute sparse_attention"""

# The converter refuses these by name.
REFUSED = """
    gammainc gammaincc nextafter binomial poisson standard_gamma
    ctc_loss rnnt_loss hsigmoid_loss CTCLoss RNNTLoss HSigmoidLoss
"""
