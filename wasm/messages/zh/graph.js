// The Chinese for the messages of the passes over the graph in src.

export default {
  "the graph would have more than {0} nodes": "计算图的节点将超过 {0} 个",
  "there would be no result": "不会产生任何结果",
  "{0} values do not fill the shape {1}": "{0} 个值填不满形状 {1}",
  "a weight of {0} elements has values beyond float16's 65504, which became infinite":
    "一个含 {0} 个元素的权重有超出 float16 上限 65504 的值，它们已变为无穷大",
  "a stride, scale or padding is out of range": "步长、缩放比例或填充超出范围",
  "an axis of size {0} is too small": "大小为 {0} 的轴太小",
  "a list of sizes is {0}": "尺寸列表的类型是 {0}",
  "a list of sizes has {0} items": "尺寸列表有 {0} 项",
  "the operands do not fit: {0} of {1}": "操作数不匹配：对 {1} 执行 {0}",
  "{0} needs its result types given": "{0} 需要指定结果类型",
  "{0} cannot be {1}": "{0} 不能为 {1}",
  "an axis of size {0} is too small for a window of {1}":
    "大小为 {0} 的轴容纳不下大小为 {1} 的窗口",
  "the scale cannot be {0}": "缩放比例不能为 {0}",
  "the step of a range is 0": "区间的步长为 0",
  "{0} is not an order of {1} axes": "{0} 不是 {1} 个轴的排列",
  "the step of a slice is 0": "切片的步长为 0",
  "an axis is sliced twice": "同一个轴被切片了两次",
  "rewriting {0} turned {1} into {2}": "改写 {0} 时把 {1} 变成了 {2}",
  "rewriting {0} does not end": "对 {0} 的改写无法结束",
  "rewriting {0} lost a result": "改写 {0} 时丢失了一个结果",
  "a tensor has the dtype {0}": "有张量的数据类型为 {0}",
  "a tensor has {0} axes, and the limit is {1}": "有张量有 {0} 个轴，而上限是 {1}",
  "a size is negative": "尺寸为负数",
  "a tensor of {0} axes has no axis {1}": "有 {0} 个轴的张量没有轴 {1}",
  "axis {0} of a {1} operand must have a fixed size": "{1} 操作数的轴 {0} 必须是固定大小",
  "an operand is {0}, but must have {1} axes": "操作数是 {0}，但必须有 {1} 个轴",
  "after {0}, {1} reads a value out of its sight": "在 {0} 之后，{1} 读取了作用域之外的值",
  "an output": "某个输出",
  "after {0}, a value is made twice": "在 {0} 之后，有一个值被生成了两次",
  "a value is {0} on one path and {1} on another, and ONNX needs one type":
    "某个值在一条路径上是 {0}，在另一条上是 {1}，而 ONNX 要求类型唯一",
  "the branches differ in their results": "各分支的结果不一致",
  "a loop's body gives {0} values for {1}": "循环体给出了 {0} 个值，而需要 {1} 个",
  "the indices or the updates do not fit the tensor": "索引或更新值与张量不匹配",
  "the axes {0} repeat": "轴 {0} 中有重复",
  "there is nothing to join": "没有可拼接的张量",
  "an axis of size {0} has no element {1}": "大小为 {0} 的轴没有第 {1} 号元素",
  "a weight has values beyond float16's 65504, so its layer stays float32":
    "有权重的值超出了 float16 的上限 65504，所以该层保持 float32",
  "Erf of float64 is only as precise as float32": "float64 的 Erf 只有 float32 的精度",
  "{0} has no formula": "{0} 没有对应的公式",
  "an index is out of range": "索引超出范围",
  "the kernel is larger than the output": "卷积核比输出还大",
  "{0} cannot run on {1} at this opset, so it computes in float32":
    "在该 opset 下 {0} 不能处理 {1}，所以以 float32 计算",
  "{0} cannot run on int64 at this opset, so it is exact only up to 2^53":
    "在该 opset 下 {0} 不能处理 int64，所以只在 2^53 以内是精确的",
  "as in Paddle, the output keeps an axis that is not of size 1; --input-shape fixes its rank":
    "与 Paddle 一样，输出会保留大小不为 1 的轴；可用 --input-shape 固定它的维数",
  "ONNX Runtime can run {0} only up to opset 21": "ONNX Runtime 只能在 opset 21 及以下运行 {0}",
  "the model file would pass ONNX's limit of 2 GiB": "模型文件将超过 ONNX 的 2 GiB 上限",
  "a read goes past the end of the output": "读取超出了输出的末尾",
  "{0} cannot run on {1} at this opset, so it would compute in float32":
    "在该 opset 下 {0} 不能处理 {1}，所以将以 float32 计算",
  "the file would nest loops and branches more than {0} deep":
    "文件中的循环和分支嵌套将超过 {0} 层",
  "the preprocessing step {0} has no valid {1}": "预处理步骤 {0} 没有有效的 {1}",
};
