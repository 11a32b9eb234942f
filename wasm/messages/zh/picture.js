// The Chinese for the messages of src/picture and wasm/picture.

export default {
  "the preprocessing step {0} has no valid {1}": "预处理步骤 {0} 没有有效的 {1}",
  "the model has no input for a picture": "模型没有用于图片的输入",
  "the preprocessing gives pictures of {0}, but the model takes {1}":
    "预处理得到的图片是 {0}，而模型需要 {1}",
  "the model has the input {0}, which does not follow from a picture":
    "模型的输入 {0} 无法由图片得出",
  "with --preprocess, {option} is for the picture, as in image=1,480,640,3":
    "使用 --preprocess 时，{option} 指的是图片的形状，例如 image=1,480,640,3",
  "Its labels were left out.": "未写入其中的标签。",
  "{0} does not say how to prepare a picture": "{0} 没有说明如何预处理图片",
  "the model has no inference.yml, infer_cfg.yml, model.yml or deploy.yaml beside it":
    "模型旁边没有 inference.yml、infer_cfg.yml、model.yml 或 deploy.yaml",
  "Give {option} the model's config, or for PaddleOCR one of ocr-det, ocr-rec and ocr-cls.":
    "请为 {option} 指定模型的配置文件；PaddleOCR 模型可用 ocr-det、ocr-rec 或 ocr-cls。",
  "cannot use the config {0}: {1}": "无法使用配置文件 {0}：{1}",
  "Leave out {option}, and prepare the picture in your own code.":
    "请不要使用 {option}，改在自己的代码中预处理图片。",
  "the preprocessing step {0} cannot be built in with {1}: {2}":
    "预处理步骤 {0} 的 {1} 为 {2}，无法内置",
  "the preprocessing step {0} lacks its {1}": "预处理步骤 {0} 缺少 {1}",
  "the preprocessing step {0} cannot be built in": "无法内置预处理步骤 {0}",
};
