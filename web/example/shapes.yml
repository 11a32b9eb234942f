# The example model's preprocessing and labels, in the form of PaddleX's inference.yml.
PreProcess:
  transform_ops:
  - DecodeImage: {img_mode: GRAY}
  - ResizeImage: {size: 32}
  - NormalizeImage: {channel_num: 1, mean: 0, std: 1}
  - ToCHWImage:
PostProcess:
  Topk:
    label_list: [circle, square, triangle, cross]
