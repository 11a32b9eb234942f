// The words of this card, which are fetched with it.

import { translator } from "../language.js";

const english = {
  "picture.heading": "Try it on a picture",
  "picture.choose": "Choose a picture",
  "picture.text": "Drop a picture anywhere on the page. It stays in this tab.",
  "picture.recipe": "Prepare the picture for",
  "picture.noRecipe":
    "Add the model's inference.yml, infer_cfg.yml, model.yml or deploy.yaml, which says how to prepare a picture.",
  "picture.unreadable": "{name} is not a picture that this browser can read.",
  "picture.threshold": "Lowest score",
  "picture.boxes": "{count} {count:box|boxes}",
  "picture.regions": "{count} text {count:region|regions}",
  "picture.noText": "No text was read.",
  "picture.noDictionary":
    "These are class numbers. Give an OCR dictionary in the options to see text.",
  "picture.class": "class {number}",

  "check.heading": "Check the numbers",
  "check.text":
    "Runs the result on seeded inputs. To compare it with Paddle, drop a sample that Paddle saved.",
  "check.start": "Run it here",
  "check.sample": "Choose a sample (.npz)",
  "check.noSample": "Remove the sample",
  "check.shape": "Shape of {name}",
  "check.matches.sample": "It gives the sample's outputs.",
  "check.matches.plain": "It matches the plain conversion. Paddle was not asked.",
  "check.differs": "It does not give the right numbers.",
  "check.unproven": "Nothing was proved.",
  "check.run": "{inputs}, in {time}",
  "check.range": "from {min} to {max}",
  "check.open": "not proved: empty, or hanging on near ties",
  "check.nan": "{count} NaN",
  "check.error": "error {error}, bound {bound}",

  stop: "Stop",
  loading: "Loading the runtime and the model…",
  failed: "It did not run here.",
  unavailable: "The runtime could not be loaded. Its first use needs the network.",
  weights: "Add the weights file to run this model.",
  waiting: "Once the model is converted, you can run it here.",
};

/** @type {typeof english} */
const chinese = {
  "picture.heading": "用图片试一试",
  "picture.choose": "选择图片",
  "picture.text": "把图片拖到页面任意位置即可，图片不会离开当前标签页。",
  "picture.recipe": "图片的预处理方式",
  "picture.noRecipe":
    "请添加模型的 inference.yml、infer_cfg.yml、model.yml 或 deploy.yaml，其中写明了图片的预处理方式。",
  "picture.unreadable": "此浏览器无法读取图片 {name}。",
  "picture.threshold": "最低得分",
  "picture.boxes": "{count} 个检测框",
  "picture.regions": "{count} 个文本区域",
  "picture.noText": "没有识别出文字。",
  "picture.noDictionary": "这些是类别编号。在选项中提供 OCR 字典后即可显示文字。",
  "picture.class": "类别 {number}",

  "check.heading": "核对数值",
  "check.text":
    "用固定种子生成的输入运行转换结果。如需与 Paddle 比对，请拖入由 Paddle 保存的样本。",
  "check.start": "在此运行",
  "check.sample": "选择样本（.npz）",
  "check.noSample": "移除样本",
  "check.shape": "{name} 的形状",
  "check.matches.sample": "输出与样本一致。",
  "check.matches.plain": "与未经简化的转换结果一致，但未与 Paddle 比对。",
  "check.differs": "输出的数值不正确。",
  "check.unproven": "未能得出结论。",
  "check.run": "{inputs}，用时 {time}",
  "check.range": "范围 {min} 至 {max}",
  "check.open": "未能证实：输出为空，或取决于几乎相等的数值",
  "check.nan": "{count} 个 NaN",
  "check.error": "误差 {error}，上限 {bound}",

  stop: "停止",
  loading: "正在加载推理引擎和模型…",
  failed: "未能在此运行。",
  unavailable: "无法加载推理引擎。首次使用需要联网。",
  weights: "添加权重文件后才能运行此模型。",
  waiting: "模型转换完成后即可在此运行。",
};

export const say = translator(english, chinese);
