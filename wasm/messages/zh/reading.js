// The Chinese for the messages of src/base, src/paddle and the pipeline.

export default {
  "Bring the exported inference program: a .pdmodel, .json or __model__ file.":
    "请提供导出的推理程序：.pdmodel、.json 或 __model__ 文件。",
  "Bring the .pdiparams file that was exported with the program.":
    "请提供与该程序一同导出的 .pdiparams 文件。",
  "Download or export the model again.": "请重新下载或导出模型。",
  "Add the weights that were exported with the program, or use --link-weights.":
    "请添加与该程序一同导出的权重，或使用 --link-weights。",
  "Use the program and the weights of the same export.": "请使用同一次导出的程序和权重。",
  "Export the model for inference, with paddle.jit.save or save_inference_model.":
    "请用 paddle.jit.save 或 save_inference_model 导出推理模型。",
  "Bring the model from which it was made.": "请提供生成它的原始模型。",
  "Export the model with dense, real tensors only.": "导出模型时请只使用稠密的实数张量。",
  "Keep it as a custom node with --custom-op, define it by other Paddle operators with --replace-op, or cut it away with --outputs.":
    "可以用 --custom-op 将它保留为自定义节点，用 --replace-op 以其他 Paddle 算子定义它，或用 --outputs 将它裁掉。",
  "Export the model without this use, define the operator with --replace-op, or cut it away with --outputs.":
    "请导出不含这种用法的模型，或用 --replace-op 定义该算子，或用 --outputs 将它裁掉。",
  "Fix the input sizes with --input-shape.": "请用 --input-shape 固定输入尺寸。",
  "Check that the model runs in Paddle with inputs of these shapes.":
    "请确认模型在 Paddle 中能以这些形状的输入运行。",
  "Give a higher --opset, or none.": "请调高 --opset，或不指定。",
  "Split the model into smaller programs.": "请将模型拆分成较小的程序。",
  "Check that the file is readable and is not being changed.": "请确认文件可读，且没有正在被修改。",
  "Free some memory and try again.": "请释放一些内存后重试。",
  "This is a fault in p2o-wasm. Please report it.": "这是 p2o-wasm 的缺陷，请向我们报告。",
  "Update p2o-wasm, or export the model with an older Paddle.":
    "请升级 p2o-wasm，或用较旧的 Paddle 导出模型。",
  "Update p2o-wasm, or define the operator with --replace-op.":
    "请升级 p2o-wasm，或用 --replace-op 定义该算子。",
  "Try a higher --opset, or export the model in float32.":
    "请尝试调高 --opset，或以 float32 导出模型。",
  "Export the model with that state as an input and an output.":
    "导出模型时请把该状态作为输入和输出。",
  "Export the model with a clone() of the tensor before the loop or the branch.":
    "请在循环或分支之前对该张量调用 clone()，再导出模型。",
  "Export the model with this size, or with None in its place.":
    "请以这个尺寸导出模型，或在导出时将该维设为 None。",
  "Export the model with a first value of the same dtype and rank as the later ones.":
    "导出模型时，请让初始值与后续的值具有相同的数据类型和维数。",
  "Give the model one sequence or image at a time.": "每次请只向模型输入一个序列或一张图片。",
  "To run such sizes, fix them with --input-shape.":
    "如需运行这样的尺寸，请用 --input-shape 将它们固定。",
  "For larger ones, give a higher --opset.": "如需更大的值，请调高 --opset。",
  "If that is wrong, name the release with --paddle-version.":
    "如果不对，请用 --paddle-version 指明版本。",
  "Call eval() on the model before you export it.": "导出前请先对模型调用 eval()。",
  "To fix its rank, give --input-shape.": "如需固定它的维数，请指定 --input-shape。",
  "Give a lower --opset.": "请调低 --opset。",
  "Register an implementation of it with your runtime.": "请在运行时中注册它的实现。",
  "Choose another name with --rename.": "请用 --rename 另选一个名称。",
  "Give the model's own dictionary.": "请提供该模型自己的字典。",
  "{0} To write the file all the same, use --allow {1}.":
    "{0}如果仍要写出文件，请使用 --allow {1}。",
  "Compare the result with Paddle's before you deploy it.": "部署前请将结果与 Paddle 的结果对比。",
  "memory ran out (a conversion may use up to 1900 MiB)": "内存不足（一次转换最多可用 1900 MiB）",
  "{0} cannot be read at byte {1}": "无法读取 {0} 的第 {1} 字节",
  "the conversion was cancelled": "转换已取消",
  "a count is negative ({0})": "数量为负数（{0}）",
  "a size is negative ({0})": "尺寸为负数（{0}）",
  "a tensor would have more than {0} elements": "张量的元素将超过 {0} 个",
  "operator {0} of block {1}": "块 {1} 的第 {0} 号算子",
  "operator {0}": "第 {0} 号算子",
  "{0}, writing {1}": "{0*}，输出为 {1}",
  "Add the weights that were exported with the program.": "请添加与该程序一同导出的权重。",
  "only the weights file tells the types of a quantised model's weights":
    "量化模型的权重类型只能从权重文件得知",
  "Use --opset {0} or higher.": "请将 --opset 设为 {0} 或更高。",
  "{0} needs opset {1}, since opset {2} lacks this use of {3}":
    "{0} 需要 opset {1}，因为 opset {2} 不支持 {3} 的这种用法",
  "no opset has this use of {0}": "没有任何 opset 支持 {0} 的这种用法",
  "the opset is {0} instead of {1}, which it needs": "因它的需要，opset 从 {1} 提高到了 {0}",
  "the opset must be from {0} to {1}, not {2}": "opset 必须在 {0} 到 {1} 之间，而不是 {2}",
  "int8 weights need Cast and Mul in the target": "int8 权重需要目标支持 Cast 和 Mul",
  "linked weights stay as they are, so they cannot be rounded or written again":
    "链接的权重保持原样，所以不能降低精度，也不能另行写出",
  "Give the code of a diagnostic that offers it.": "请给出提示可以放行的诊断代码。",
  "{0} is not a code that can be allowed": "{0} 不是可以放行的代码",
  "Give it as in 2.6.1.": "请写成 2.6.1 这样的形式。",
  "{0} is not a version of Paddle": "{0} 不是 Paddle 的版本号",
  "The stages are read, lower, optimize and fit.": "可选的阶段有 read、lower、optimize 和 fit。",
  "there is no stage {0}": "没有名为 {0} 的阶段",
  "List the values with --inspect --json.": "可用 --inspect --json 列出所有的值。",
  "the graph cannot end at {0}, which is inside a loop or a branch":
    "计算图不能在 {0} 处结束，因为它位于循环或分支内部",
  "the model has no value named {0}; the nearest name is {1}":
    "模型中没有名为 {0} 的值；最接近的名称是 {1}",
  "the model has no value named {0}": "模型中没有名为 {0} 的值",
  "Leave out --no-nms, or name the values to end at with --outputs.":
    "请去掉 --no-nms，或用 --outputs 指定在哪些值处结束。",
  "the model has no NMS operator outside loops and branches": "模型在循环和分支之外没有 NMS 算子",
  "it writes in place to memory that {0} may share through a loop or a branch; Paddle may show the write there too, and ONNX never does":
    "它原地写入的内存可能经由循环或分支与 {0} 共享；在 Paddle 中后者可能随之改变，而在 ONNX 中不会",
  "the attribute {0} is of no known type": "属性 {0} 的类型未知",
  "the attribute {0} mixes numbers and text": "属性 {0} 混用了数字和文本",
  "{0} is damaged: {1}": "{0} 已损坏：{1*}",
  "{0} nests loops and branches more than {1} deep": "{0} 的循环和分支嵌套超过 {1} 层",
  "{0} has {1} dimensions, and the limit is {2}": "{0} 有 {1} 维，而上限是 {2}",
  "the weight {0} is not a dense tensor of a supported type": "权重 {0} 不是受支持类型的稠密张量",
  "{0} is a TensorRT cache: its tensorrt_engine operator holds no Paddle operators":
    "{0} 是 TensorRT 缓存：其中的 tensorrt_engine 算子不含 Paddle 算子",
  "{0} is a training program: it has the operator {1}": "{0} 是训练程序：它含有算子 {1}",
  "{0} names no outputs, so it was not exported for inference":
    "{0} 没有指定输出，所以不是为推理导出的",
  "two inputs are named {0}": "有两个输入都名为 {0}",
  "it is cut short, after {0} bytes": "它不完整，只有 {0} 字节",
  "it is not valid JSON near byte {0}": "第 {0} 字节附近不是有效的 JSON",
  "{0} is expected at byte {1}": "第 {1} 字节处应为 {0*}",
  "{0} is missing before byte {1}": "第 {1} 字节之前缺少 {0*}",
  "a list": "列表",
  "a number": "数字",
  "one of its operators or variables cannot be parsed": "其中有算子或变量无法解析",
  "{0} was optimised for Paddle-Lite": "{0} 已针对 Paddle-Lite 优化过",
  "operator {0} has no type": "第 {0} 号算子没有类型",
  "operator {0} ({1}) needs one variable as {2}": "第 {0} 号算子（{1}）的 {2} 必须是一个变量",
  "it lacks block {0}, which a {1} runs": "缺少 {1} 要运行的块 {0}",
  "block {0} is entered from two places": "块 {0} 有两个入口",
  "the block of operator {0} (recurrent) lacks {1}": "第 {0} 号算子（recurrent）的块缺少 {1}",
  "operator {0} (recurrent) has too few {1}": "第 {0} 号算子（recurrent）的 {1} 太少",
  "operator {0} (recurrent) has no sequence": "第 {0} 号算子（recurrent）没有序列",
  "block {0} has a {1}": "块 {0} 中含有 {1}",
  "it is cut short or garbled, at a length of {0} bytes": "它不完整或内容错乱，长度为 {0} 字节",
  "it is cut short, before the version that Paddle writes at its end":
    "它不完整，缺少 Paddle 写在末尾的版本号",
  "value {0} is defined twice": "值 {0} 被定义了两次",
  "value {0} is read where it is not defined": "值 {0} 在未定义之处被读取",
  "an operand is missing, or a list where one value is needed":
    "缺少操作数，或在需要单个值的地方给了列表",
  "a loop or a branch passes on something that is not one value": "循环或分支传出的不是单个值",
  "block {0} has a fetch": "块 {0} 中含有 fetch",
  "a list has no item {0}": "列表没有第 {0} 项",
  "a block gives fewer values than the operator around it": "块给出的值少于其外层算子的结果",
  "operator {0} ({1}) does not fit its blocks": "第 {0} 号算子（{1}）与它的块不匹配",
  "operator {0} is a fetch of another dialect": "第 {0} 号算子是另一种方言的 fetch",
  "a region has several blocks": "一个区域中有多个块",
  "{0} is JSON, but not a Paddle program": "{0} 是 JSON，但不是 Paddle 程序",
  "{0} has PIR version {1}, and the newest that p2o-wasm knows is {2}":
    "{0} 的 PIR 版本是 {1}，而 p2o-wasm 已知的最新版本是 {2}",
  "{0} is larger than {1} MiB, the limit for a program": "{0} 超过了程序文件的上限 {1} MiB",
  "Unpack it, and bring the files inside.": "请先解压，再提供其中的文件。",
  "Download the file again, from its direct address.": "请用直链重新下载该文件。",
  "Give the program first and the weights second.": "请先给出程序，再给出权重。",
  "Bring the Paddle model from which it was made.": "请提供生成它的原始 Paddle 模型。",
  "a Paddle program": "Paddle 程序",
  "a weights file": "权重文件",
  "Give the program (.pdmodel, .json or __model__) first and the weights second.":
    "请先给出程序（.pdmodel、.json 或 __model__），再给出权重。",
  "a tar archive": "tar 压缩包",
  "a gzip archive": "gzip 压缩包",
  "a zip archive": "zip 压缩包",
  "an xz, bzip2, zstd, 7z or RAR archive": "xz、bzip2、zstd、7z 或 RAR 压缩包",
  "a Python pickle, such as a training checkpoint (.pdparams, .pdopt)":
    "Python pickle 文件，例如训练检查点（.pdparams、.pdopt）",
  "Load it into its network and export that with paddle.jit.save.":
    "请将它加载到对应的网络中，再用 paddle.jit.save 导出。",
  "a Git LFS pointer": "Git LFS 指针",
  "Run `git lfs pull` to get the file itself.": "请运行 git lfs pull 获取文件本身。",
  "a symbolic link that was saved as text": "被存成文本的符号链接",
  "Bring the file that it names.": "请提供它所指向的文件。",
  "a web page": "网页",
  "a model compiled for Paddle-Lite": "为 Paddle-Lite 编译的模型",
  "a model converted for Paddle.js": "为 Paddle.js 转换的模型",
  "already an ONNX model": "现成的 ONNX 模型",
  "Use it as it is, or bring a Paddle model.": "请直接使用它，或提供 Paddle 模型。",
  "of an unknown format": "未知格式的文件",
  "{0} is not a weights file: it is {1}": "{0} 不是权重文件，而是 {1*}",
  "{0} is not a Paddle program: it is {1}": "{0} 不是 Paddle 程序，而是 {1*}",
  "only the weights file tells the size of {0}": "{0} 的大小只能从权重文件得知",
  "the weights are too large for any file": "权重太大，任何文件都容纳不下",
  "{0} is cut short: it ends after {1} bytes, inside the weight {2}":
    "{0} 不完整：它在 {1} 字节处结束，位于权重 {2} 的中间",
  "{0} is damaged: the record of the weight {1} is garbled": "{0} 已损坏：权重 {1} 的记录内容错乱",
  "{0} belongs to another model: the program has {1} as {2}{3}, and the file has {4}{5}":
    "{0} 属于另一个模型：程序中的 {1} 是 {2}{3}，而文件中是 {4}{5}",
  "another type ": "另一种类型",
  "{0} is cut short, or belongs to another model: it holds {1} of the {2} weights":
    "{0} 不完整，或属于另一个模型：{2} 个权重中它只含 {1} 个",
  "{0} belongs to another model: {1} bytes follow the {2} weights that the program has":
    "{0} 属于另一个模型：在程序的 {2} 个权重之后还多出 {1} 字节",
  "{0} has {1} weights, and no weights file came with it": "{0} 有 {1} 个权重，但没有随附权重文件",
  "{0} has a file for each weight, and {1} of the {2} are missing, such as {3}":
    "{0} 的每个权重各有一个文件，{2} 个中缺少 {1} 个，例如 {3}",
  "from Paddle {0} on, {1}; the file does not tell its release, and is taken to be that new":
    "从 Paddle {0} 起，{1}；文件没有表明自己的版本，现按该版本或更新的版本处理",
  "from Paddle {0} on, {1}; the file does not tell its release, and is taken to be older":
    "从 Paddle {0} 起，{1}；文件没有表明自己的版本，现按更早的版本处理",
  "integer floor_divide rounds down, not towards zero":
    "整数的 floor_divide 向下取整，而不是向零取整",
  "hard_swish ignores its attributes": "hard_swish 忽略自己的属性",
  "relu6 ignores its threshold": "relu6 忽略自己的 threshold",
  "swish ignores its beta": "swish 忽略自己的 beta",
  "nearest grid_sample rounds halves to even": "最近邻 grid_sample 遇到 .5 时取偶数",
  "quantize_linear goes by qmax, not by bit_length":
    "quantize_linear 以 qmax 而不是 bit_length 为准",
  "a 0 in the new shape of an empty tensor means 0": "空张量的新形状中的 0 就表示 0",
  "max and min give NaN for an axis that holds one": "max 和 min 在轴上含有 NaN 时给出 NaN",
  "a backward slice takes its bounds as Python does": "反向切片的边界与 Python 一致",
  "a backward slice that ends at -1 is empty": "终点为 -1 的反向切片是空的",
  "round takes halves to the even number": "round 遇到 .5 时取偶数",
  "equal lets floats differ by 1e-15, not by 1e-8": "equal 允许浮点数相差 1e-15，而不是 1e-8",
  "digamma of 0 is infinite, not NaN": "0 的 digamma 是无穷大，而不是 NaN",
  "the angle of a real NaN is NaN, not 0": "实数 NaN 的辐角是 NaN，而不是 0",
  "trace counts rows along axis1, even where axis2 comes first":
    "即使 axis2 在前，trace 也沿 axis1 计行",
  "hardshrink keeps an element on its threshold": "hardshrink 保留恰好等于阈值的元素",
  "a PIR resize multiplies by its scales in float64": "PIR 的缩放算子以 float64 乘以缩放比例",
};
