// The Chinese for the messages of wasm.

export default {
  "Fetch it, and pass the Blob.": "请先获取它，再传入 Blob。",
  "a browser cannot open the path {0}": "浏览器无法打开路径 {0}",
  "Serve worker.js beside the library. From another origin, it needs CORS, and blob: in the page's worker-src.":
    "请把 worker.js 与库放在一起提供。跨源使用时需要 CORS，且页面的 worker-src 要包含 blob:。",
  "the worker failed: {0}": "Worker 出错：{0}",
  "See p2o-wasm --help.": "请参阅 p2o-wasm --help。",
  "{0} takes no value": "{0} 不接受值",
  "Write it alone, or leave it out.": "请单独写出它，或去掉它。",
  "{0} needs a value": "{0} 需要一个值",
  "--all takes folders or archives, and -o with a folder for the results":
    "--all 需要文件夹或压缩包，并要用 -o 指定存放结果的文件夹",
  "unknown option {0}": "未知选项 {0}",
  "Did you mean {0}?": "是否想输入 {0}？",
  "Give the model's file, folder or archive without a flag.":
    "请直接给出模型的文件、文件夹或压缩包，前面不加选项。",
  "--model only chooses among the models of a folder or an archive":
    "--model 只用于在文件夹或压缩包的多个模型中选择",
  "No model was given. Usage: p2o-wasm <program | folder | archive> [weights]":
    "没有给出模型。用法：p2o-wasm <程序 | 文件夹 | 压缩包> [权重]",
  "Give a program and its weights, or their folder. The output follows -o.":
    "请给出程序及其权重，或它们所在的文件夹。输出文件写在 -o 之后。",
  "there are too many file names: {0}": "文件名太多：{0}",
  "the second file name is for the weights": "第二个文件名应是权重文件",
  "Write -o {0}.": "请写成 -o {0}。",
  "a file name is empty": "有一个文件名是空的",
  "-o takes a file's name, and - is not standard output here":
    "-o 需要文件名，这里的 - 不表示标准输出",
  "{0} and -o {1} would both write to standard output": "{0} 和 -o {1} 会同时写入标准输出",
  "with --all, -o takes a folder, and {0} is a file": "使用 --all 时 -o 需要文件夹，而 {0} 是文件",
  "cancelled by {0}; no file was left unfinished": "已被 {0} 取消；没有留下未写完的文件",
  "The second file name is for the weights. The output follows -o.":
    "第二个文件名应是权重文件。输出文件写在 -o 之后。",
  "Its folder has {0}. Use those names, or give only the folder.":
    "该文件夹中有 {0}。请使用这些名称，或只给出文件夹。",
  "the graph is simplified by p2o-wasm itself": "计算图由 p2o-wasm 自行简化",
  "the model has standard ONNX operators; --target fits it to a runtime":
    "模型只含标准 ONNX 算子；--target 可按推理引擎调整",
  "no calibration file is written; the scales are in the QuantizeLinear and DequantizeLinear nodes":
    "不会写出校准文件；缩放系数在 QuantizeLinear 和 DequantizeLinear 节点中",
  "the graph is always verified by p2o-wasm itself": "计算图总是由 p2o-wasm 自行校验",
  "--json gives the full report": "--json 会给出完整的报告",
  "there is only one converter": "只有一个转换器",
  "an unknown operator needs --custom-op or --replace-op":
    "未知算子需要使用 --custom-op 或 --replace-op",
  "operators are decomposed only where the opset needs it": "只在 opset 需要时才分解算子",
  '{0} takes True or False, not "{1}"': "{0} 只接受 True 或 False，而不是“{1}”",
  "cannot read --{0} {1}: {2}": "无法解析 --{0} {1}：{2}",
  "Put the whole value in double quotes.": "请用双引号把整个值括起来。",
  "--{0} takes a dict, as in \"{'name': value}\", not {1}":
    "--{0} 需要形如 \"{'name': value}\" 的字典，而不是 {1}",
  "the model is named both by a flag and as {0}": "模型既由选项指定，又以 {0} 的形式给出",
  "Keep one of them.": "请只保留其中一个。",
  "--output_names has {0} names for the outputs {1}":
    "--output_names 给了 {0} 个名称，而输出是 {1}",
  "Give a name for each. To cut the graph, use --outputs.":
    "请为每个输出给一个名称。如需裁剪计算图，请使用 --outputs。",
  "--{0} has no effect: {1}": "--{0} 不起作用：{1}",
  "cannot load the WebAssembly module {0}: {1}": "无法加载 WebAssembly 模块 {0}：{1}",
  "cannot load the reader of archives: {0}": "无法加载压缩包读取器：{0}",
  "Its first use needs the network. Connect and try again, or unpack the archive.":
    "首次使用需要联网。请联网后重试，或先解压。",
  "The option wasm takes the URL or the bytes of p2o.wasm, or the compiled module.":
    "选项 wasm 接受 p2o.wasm 的 URL 或字节，或已编译的模块。",
  "{0} ({1} times, first at {2})": "{0}（共 {1} 处，首次位于 {2}）",
  "{0} (at {1})": "{0}（位于 {1}）",
  "there is not enough memory to convert this model": "内存不足，无法转换该模型",
  "Close other programs, or use the command, which needs the least.":
    "请关闭其他程序，或改用最省内存的命令行。",
  "the converter stopped unexpectedly: {0}": "转换器意外停止：{0}",
  "This is a fault in p2o-wasm. Please report it, with the program file.":
    "这是 p2o-wasm 的缺陷，请附上程序文件向我们报告。",
  "convertFile takes the output's path after the source": "convertFile 的第二个参数应是输出路径",
  "{option} takes {0}, not {1}": "{option} 需要 {0}，而不是 {1}",
  "true or false": "true 或 false",
  "a name": "一个名称",
  "one name for each": "每项一个名称",
  "a whole number from {0} to {1}": "{0} 到 {1} 之间的整数",
  "a size, such as 500MB or 2GiB": "一个大小，例如 500MB 或 2GiB",
  "a file name within the model's folder": "模型所在文件夹内的文件名",
  "text without NUL characters": "不含 NUL 字符的文本",
  "sizes, -1 or names, as in x=1,3,-1,width": "尺寸、-1 或名称，例如 x=1,3,-1,width",
  "a file": "一个文件",
  "a file, its text, a list of entries or false": "文件、其文本、条目列表或 false",
  "a config file, or one of {0}": "配置文件，或 {0} 之一",
  "name=value": "“名称=值”的形式",
  "{option} names {0} twice": "{option} 中 {0} 出现了两次",
  "the options are {0}, and not an object": "选项是 {0}，而不是对象",
  "Use {0}.": "请使用 {0}。",
  "an AbortSignal": "一个 AbortSignal",
  "a function": "一个函数",
  "ONNX Runtime": "ONNX Runtime 模块",
  "{option} and --no-optimize cannot be used together": "{option} 不能与 --no-optimize 同时使用",
  '{option} has the key "character", which --dictionary sets':
    "{option} 含有键“character”，而该键由 --dictionary 设置",
  "Choose a place that you can write to, with room.": "请选择有写入权限且空间足够的位置。",
  "cannot write {0}: {1}": "无法写入 {0}：{1}",
  "the output {0} is a folder": "输出 {0} 是文件夹",
  "Name a file in it.": "请指定其中的一个文件名。",
  "Choose another name for the output.": "请为输出另选一个名称。",
  "the output {0} would overwrite the input {1}": "输出 {0} 会覆盖输入 {1}",
  "the output {0} would overwrite a Paddle file or an archive":
    "输出 {0} 会覆盖 Paddle 文件或压缩包",
  "the output {0} is read-only": "输出 {0} 是只读的",
  "the model needs a second file, which cannot stand beside {0}":
    "模型需要第二个文件，而它无法放在 {0} 旁边",
  "Write to a file in a folder.": "请写入文件夹中的普通文件。",
  "{0} is a link into another folder, so the model would not find {1}":
    "{0} 是指向另一个文件夹的链接，模型将找不到 {1}",
  "Write to {0} itself.": "请直接写入 {0}。",
  "the model and its weights are both named {0}": "模型和它的权重都名为 {0}",
  "the model reads its weights from {0}, which does not exist yet":
    "模型从 {0} 读取权重，而该文件还不存在",
  "Copy this model's Paddle weights file there, unchanged.":
    "请把该模型的 Paddle 权重文件原样复制到那里。",
  "Put a plain copy of this model's weights there, or use --external-data instead.":
    "请在那里放一份该模型权重的普通副本，或改用 --external-data。",
  "the weights {0} are a symbolic or a hard link, which ONNX does not load":
    "权重 {0} 是符号链接或硬链接，ONNX 不会加载它",
  "the model would read its weights from {0}, which holds other weights":
    "模型将从 {0} 读取权重，而其中是别的权重",
  "{0} is not a plain file": "{0} 不是普通文件",
  "{0} exists, and may hold another model's weights": "{0} 已存在，其中可能是另一个模型的权重",
  "Remove it, or give another --data-file-name.": "请删除它，或另选一个 --data-file-name。",
  "{0} ends too early": "{0} 提前结束了",
  "{0} was changed or removed during the conversion": "{0} 在转换过程中被修改或删除了",
  "Convert again once it is complete.": "请等它完整之后重新转换。",
  "{0} is not a file": "{0} 不是文件",
  "Download it first.": "请先下载它。",
  "{0} is neither a file nor a folder": "{0} 既不是文件也不是文件夹",
  "cannot write a temporary file in {0}: {1}": "无法在 {0} 中写入临时文件：{1}",
  "Give the files unpacked and by their paths, or set TMPDIR.":
    "请先解压并以路径的形式给出文件，或设置 TMPDIR。",
  "{0} is one method of a model, and {1} also holds the others' weights, with no names to tell them apart":
    "{0} 只是模型的一个方法，而 {1} 还含有其他方法的权重，且没有名称可供区分",
  "Export it without combine_params=True, which gives each method its own weights file.":
    "导出时请不要使用 combine_params=True，这样每个方法都有自己的权重文件。",
  "{option} is for one model, and not for several": "{option} 只适用于单个模型，不能用于多个",
  "Download it again, or extract it and give the folder.": "请重新下载，或解压后给出文件夹。",
  "the archive {0} is damaged: {1}": "压缩包 {0} 已损坏：{1}",
  "the archive {0} {1}, which is not supported": "压缩包 {0} {1}，暂不支持",
  "Extract it first, and give the folder.": "请先解压，再给出文件夹。",
  "the archive {0} expands to more than {1} times its size":
    "压缩包 {0} 解压后超过自身大小的 {1} 倍",
  "If you trust it, extract it first, and give the folder.": "如果信任它，请先解压，再给出文件夹。",
  "it is cut short": "它不完整",
  "the header at byte {0} is wrong": "第 {0} 字节处的文件头有误",
  "{0} has no valid size": "{0} 没有有效的大小",
  "it is cut short inside {0}": "它在 {0} 的中间就结束了",
  "an extended header is too long": "有扩展头过长",
  "holds {0} as a sparse file": "以稀疏文件的形式存放 {0}",
  "an extended header is malformed": "有扩展头格式错误",
  "{0} is cut short or corrupt": "{0} 不完整或已损坏",
  "its compressed data is cut short or corrupt": "其压缩数据不完整或已损坏",
  "is split into parts": "是分卷压缩的",
  "it is cut short, or its list of files is corrupt": "它不完整，或其文件列表已损坏",
  "has encrypted {0}": "对 {0} 进行了加密",
  "uses compression method {0} for {1}": "对 {1} 使用了压缩方法 {0}",
  "it has no entries": "它没有任何条目",
  "entry {0} of {1} holds U+{2}, which OCR runtimes take for the end of a line":
    "{1} 的第 {0} 个条目含有 U+{2}，OCR 运行时会把它当作行尾",
  "Put another character in its place and give that file with --dictionary, or use --no-dictionary.":
    "请把它换成别的字符，再用 --dictionary 给出该文件，或使用 --no-dictionary。",
  "the dictionary {0} has {1} entries, but the model has {2} classes":
    "字典 {0} 有 {1} 个条目，而模型有 {2} 个类别",
  "There are usually two classes more than entries. Give the model's own dictionary, or use --allow dictionary-size.":
    "类别通常比条目多两个。请提供该模型自己的字典，或使用 --allow dictionary-size。",
  "It was left out. To embed one, use --dictionary.":
    "未嵌入该字典。如需嵌入，请使用 --dictionary。",
  "the dictionary is a folder, not a file": "字典是文件夹，而不是文件",
  "it has no list at PostProcess.character_dict": "PostProcess.character_dict 处没有列表",
  "line {0} of {1} is blank or ends in a space, and is kept as it is":
    "{1} 的第 {0} 行是空行或以空格结尾，已原样保留",
  "Each line is a class. Remove the whitespace unless the model was trained with it.":
    "每一行都是一个类别。除非模型训练时就是如此，否则请删去这些空白。",
  "entry {0} is not text; it may need quotes": "第 {0} 个条目不是文本，可能需要加引号",
  "it is empty": "它是空的",
  "it is a Git LFS pointer": "它是 Git LFS 指针",
  "it is a web page": "它是网页",
  "cannot take a dictionary from {0}: {1}": "无法从 {0} 读取字典：{1}",
  "Download it again.": "请重新下载。",
  "cannot read {0}: {1}": "无法读取 {0}：{1}",
  "{0} holds more than {1} files": "{0} 中的文件超过 {1} 个",
  "Give only the model's own files.": "请只提供模型自己的文件。",
  "Choose one with --model, or convert each with --all.":
    "请用 --model 选择一个，或用 --all 逐个转换。",
  "there are {0} models: {1}": "共有 {0} 个模型：{1}",
  "no model is named {0}; there is {1}": "没有名为 {0} 的模型；现有的是 {1}",
  "Give the program too: a .pdmodel, a .json or a __model__ file.":
    "请同时提供程序：.pdmodel、.json 或 __model__ 文件。",
  "{0} is a weights file, and its program is missing": "{0} 是权重文件，缺少对应的程序",
  "no Paddle model was found among {0}": "在 {0} 中没有找到 Paddle 模型",
  "no Paddle model was found": "没有找到 Paddle 模型",
  "An inference model is a .pdmodel, a .json or a __model__ file, with its weights.":
    "推理模型由 .pdmodel、.json 或 __model__ 文件及其权重组成。",
  "there is no {0}, so the weights are taken from {1}": "没有 {0}，所以权重取自 {1}",
  "If that is wrong, name the file.": "如果不对，请指明权重文件。",
  "The weights file is usually named {0}.": "权重文件通常名为 {0}。",
  "{0} If it is {1}, give it with the program.": "{0}如果是 {1}，请与程序一同给出。",
  "{0} is nested in more than {1} other archives": "{0} 嵌套在超过 {1} 层的压缩包中",
  "Extract the model first.": "请先把模型解压出来。",
  "For the models in them, give the archive itself, or use --all.":
    "如需其中的模型，请直接给出压缩包，或使用 --all。",
  "these archives were not searched: {0}": "没有搜索这些压缩包：{0}",
  'a source has "model" and "weights", but no "{0}"': "来源只有“model”和“weights”，没有“{0}”",
  "expected a file, but got {0}": "需要文件，得到的却是 {0}",
  "Pass a Blob, a File, bytes, a list of them, { model, weights } or, in Node, a path.":
    "请传入 Blob、File、字节、它们的列表、{ model, weights }，在 Node 中也可以是路径。",
  "the arguments are swapped: {0} is the program, and {1} is not":
    "参数顺序反了：{0} 才是程序，而 {1} 不是",
  "two models were given, {0} and {1}": "给出了两个模型：{0} 和 {1}",
  "The second file name is for the weights. To convert several models, use --all.":
    "第二个文件名应是权重文件。如需转换多个模型，请使用 --all。",
  "the weights that were given are empty": "给出的权重是空的",
  "it is larger than {0} MiB": "它超过了 {0} MiB",
  "it is not UTF-8 text; save it as UTF-8": "它不是 UTF-8 文本，请另存为 UTF-8",
  "it is not valid YAML ({0})": "它不是有效的 YAML（{0}）",
  "is {0}, expected {1}": "是 {0}，而应为 {1}",
  "has {0} NaN in {1}, and the reference {2}": "的 {1} 中有 {0} 个 NaN，而参照结果有 {2} 个",
  "is among {0} outputs, expected {1}": "是 {0} 个输出之一，而应有 {1} 个输出",
  "has an RMS error of {0}, over {1}": "的均方根误差为 {0}，超过了 {1}",
  "at [{0}] is {1}, expected {2} ({3} of {4} differ)":
    "在 [{0}] 处是 {1}，而应为 {2}（{4} 中有 {3} 个值不同）",
  "verifying needs ONNX Runtime, which is not installed": "验证需要 ONNX Runtime，但尚未安装",
  "ONNX Runtime does not load: {0}": "ONNX Runtime 无法加载：{0}",
  'Run "npm install --ignore-scripts onnxruntime-node" where p2o-wasm is installed, with --global if it is global.':
    '请在安装 p2o-wasm 的位置运行 "npm install --ignore-scripts onnxruntime-node"；若是全局安装，请加上 --global。',
  'Save the arrays by name, as in np.savez("sample.npz", x=x).':
    '请按名称保存数组，例如 np.savez("sample.npz", x=x)。',
  "the sample's {0} is no whole NumPy array": "样本中的 {0} 不是完整的 NumPy 数组",
  "the sample's {0} is not of a dtype that a model has, but {1}":
    "样本中 {0} 的数据类型是 {1}，模型不使用这种类型",
  "Save each tensor as a plain array of its own, as in output_0=results[0].numpy().":
    "请把每个张量单独存为普通数组，例如 output_0=results[0].numpy()。",
  "the sample is not a .npz file": "样本不是 .npz 文件",
  "cannot start Paddle with {0}: {1}": "无法用 {0} 启动 Paddle：{1}",
  'Name the python of an environment in which "import paddle" works.':
    '请指定能成功执行 "import paddle" 的环境中的 python。',
  "has no row for {0} of the {1} expected": "缺少预期 {1} 行中的 {0} 行",
  "lacks {0} of the {1} expected detections and has {2} others; the first is [{3}]":
    "缺少预期 {1} 个检测结果中的 {0} 个，另多出 {2} 个；第一个是 [{3}]",
  "the sample's {0} is {1}, and the model takes {2}": "样本中的 {0} 是 {1}，而模型需要 {2}",
  "Save the very array that is fed to the model, with its batch axis.":
    "请保存实际输入模型的那个数组，包括批维度。",
  "Name each array after its input, as in np.savez(file, x=x).":
    "请用输入的名称为每个数组命名，例如 np.savez(file, x=x)。",
  "the sample lacks the input {0}; it holds [{1}]": "样本缺少输入 {0}；其中只有 [{1}]",
  "Name the outputs {0}, or output_0, output_1 and so on.":
    "请把输出命名为 {0}，或 output_0、output_1 等。",
  "the sample has some outputs, but lacks {0}; it holds [{1}]":
    "样本含有部分输出，但缺少 {0}；其中只有 [{1}]",
  "the sample's {0} is no input, output or value of the model":
    "样本中的 {0} 不是模型的输入、输出或中间值",
  "is off by {0}": "的偏差为 {0}",
  "the result differs from the sample: {0}": "结果与样本不一致：{0}",
  "the result differs from Paddle's: {0}": "结果与 Paddle 的不一致：{0}",
  "the result differs from the plain conversion's: {0}": "结果与基础转换的不一致：{0}",
  "The first operator that differs is {0}: {1} {2}.": "第一个出现差异的算子是 {0}：{1} {2*}。",
  "Check that the sample is of this model. A sample's outputs cannot name the operator; --python can.":
    "请确认样本属于该模型。样本的输出无法定位到算子，--python 可以。",
  "No single operator was found to differ. Try --no-optimize.":
    "没有找到单独出现差异的算子。请试试 --no-optimize。",
  "nothing was proved: the outputs are empty on both sides, or hang on near ties":
    "未能证明任何结论：两边的输出都是空的，或取决于几乎相等的值的先后",
  "nothing was proved: {0}": "未能证明任何结论：{0}",
  "Give a --sample on which the model runs and finds something.":
    "请用 --sample 提供一个模型能运行且有检出结果的样本。",
  "Paddle was not asked: the file was compared with this converter's own plain conversion":
    "没有调用 Paddle：文件只与本转换器自己的基础转换结果做了对比",
  "To compare with Paddle, give --python, or a --sample with Paddle's outputs.":
    "如需与 Paddle 对比，请指定 --python，或用 --sample 提供含 Paddle 输出的样本。",
  "{0}: empty on both sides or hanging on near ties, so only the values before were compared":
    "{0}：两边都是空的，或取决于几乎相等的值的先后，所以只对比了它之前的值",
  "{0}: empty on both sides or hanging on near ties, so not proved":
    "{0}：两边都是空的，或取决于几乎相等的值的先后，所以未能证明",
  "{option} names {0}, which is no input": "{option} 中的 {0} 不是输入",
  "{option} has {0} for {1}, which takes {2}": "{option} 为 {1} 给出了 {0}，而它需要 {2}",
  "a browser cannot start Python": "浏览器无法启动 Python",
  "verifying needs ONNX Runtime": "验证需要 ONNX Runtime",
  "In a browser, pass onnxruntime-web as the option runtime, and Paddle's outputs as a sample.":
    "在浏览器中，请通过选项 runtime 传入 onnxruntime-web，并以样本的形式提供 Paddle 的输出。",
  "verifying needs the weights, also when they are only linked":
    "即使权重只是链接的，验证也需要权重",
};
