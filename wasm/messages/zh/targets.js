// The Chinese for the messages about targets and fixed inputs.

export default {
  "the size of its result depends on the data, which {0} cannot run":
    "其结果的大小取决于数据，{0} 无法运行",
  "it needs {0}, which {1} lacks or gets wrong": "它需要 {0}，而 {1} 不支持或计算有误",
  "it needs a tensor of type {0}, which {1} lacks or gets wrong":
    "它需要类型为 {0} 的张量，而 {1} 不支持或计算有误",
  "it has no form without {0}": "它没有不含 {0} 的写法",
  "{0} lacks this use of {1}": "{0} 不支持 {1} 的这种用法",
  "{0} needs inputs of fixed sizes": "{0} 需要固定尺寸的输入",
  "Add {0}, with the sizes that you will feed.": "请加上 {0}，并填入实际使用的尺寸。",
  "{0} takes one picture, and the input {1} is {2}": "{0} 只接受一张图片，而输入 {1} 是 {2}",
  "Give a batch of 1 with --input-shape, and fix other inputs with --input-value.":
    "请用 --input-shape 把批大小设为 1，并用 --input-value 固定其他输入。",
  "Choose another runtime, or export the model without this operator.":
    "请换用其他推理引擎，或导出不含此算子的模型。",
  "End the graph with --outputs {0} and do the rest in your own code.":
    "请用 --outputs {0} 截断计算图，其余部分在自己的代码中完成。",
  "End the graph before it with --outputs, or choose another runtime.":
    "请用 --outputs 在它之前截断计算图，或换用其他推理引擎。",
  "To apply Paddle's rule in your own code, use --no-nms.":
    "如需在自己的代码中采用 Paddle 的规则，请使用 --no-nms。",
  "For those, name the runtime with --target.": "用于这些推理引擎时，请用 --target 指定。",
  "For another runtime, use --avoid.": "其他推理引擎请使用 --avoid。",
  "Spell it as ONNX does, as in HardSwish.": "请按 ONNX 的写法拼写，例如 HardSwish。",
  "there is no target {0}; the targets are {1}": "没有名为 {0} 的目标；可用的目标有 {1}",
  "the target {0} takes opsets up to {1}": "目标 {0} 最高支持 opset {1}",
  "{0} is not an operator that p2o-wasm writes": "{0} 不是 p2o-wasm 会写出的算子",
  "the model is dequantised, since {0} gets int8 models wrong":
    "模型已反量化，因为 {0} 对 int8 模型的计算有误",
  "the file can have no NMS, so it ends at boxes and scores, with the thresholds in its metadata":
    "文件中不能有 NMS，因此以 boxes 和 scores 结束，阈值保存在元数据中",
  "without control flow, NMS can keep other boxes than Paddle where one is flipped, has no area or is thinner than a pixel or two":
    "没有控制流时，若有框翻转、面积为零或窄于一两个像素，NMS 保留的框可能与 Paddle 不同",
  "of boxes with equal scores, {0} can keep others than Paddle":
    "在分数相同的框中，{0} 保留的框可能与 Paddle 不同",
  "the file can have no ArgMax, so it ends at scores, with the axis in its metadata":
    "文件中不能有 ArgMax，因此以 scores 结束，其轴保存在元数据中",
  "{0} If that does not do: {1}": "{0}如果仍然不行：{1}",
  "Leave out --preprocess, and prepare the picture in your own code.":
    "请去掉 --preprocess，并在自己的代码中预处理图片。",
  "{0} gives Paddle's results only for finite numbers, and integers up to 2^24":
    "只有数值有限且整数不超过 2^24 时，{0} 的结果才与 Paddle 一致",
  "{0} computes in float16, which has three digits, ends at 65504 and holds integers up to 2048":
    "{0} 以 float16 计算：只有三位有效数字，最大值为 65504，整数只能精确到 2048",
  "convolutions are in Winograd's form, which is faster only on a CPU":
    "卷积采用了 Winograd 形式，只有在 CPU 上才更快",
  "For a GPU or another provider, or to quantise the file, leave out --target.":
    "如果使用 GPU 或其他执行提供程序，或者之后要量化，请去掉 --target。",
  "{0} has no {1}, so the output {2} is float32": "{0} 没有 {1}，因此输出 {2} 为 float32",
  "For such inputs, choose the target onnxruntime.": "对于这类输入，请选择目标 onnxruntime。",
  "Fix {0} with --input-value.": "请用 --input-value 固定 {0}。",
  "NMS holds an If and a Loop, which only ONNX Runtime is known to run right":
    "NMS 含有 If 和 Loop，已知只有 ONNX Runtime 能正确运行",
  "Give an input's name and its elements, as in scale_factor=1,1.":
    "请给出输入的名称及其元素，例如 scale_factor=1,1。",
  "the input value {0}={1} {2}": "输入值 {0}={1} {2}",
  "is not a list of {0} numbers": "不是 {0} 数值的列表",
  "does not fill the shape {0}": "与形状 {0} 的元素个数不符",
  "is for an input that holds no real numbers": "对应的输入不是实数张量",
  "one of {0}": "{0} 之一",
  "numbers, as in scale_factor=1,1": "数值，例如 scale_factor=1,1",
};
