# Configs in each toolkit's form, which between them use every step and setting that is supported.
# `inputs` are the side inputs of the model that each is tried on, and `sizes` the pictures.
PaddleX 3 classifier:
  Global: {model_name: PP-LCNet_x1_0}
  PreProcess:
    transform_ops:
    - ResizeImage: {resize_short: 256}
    - CropImage: {size: 224}
    - NormalizeImage: {channel_num: 3, order: '', scale: 0.00392156862745098}
    - ToCHWImage:
  PostProcess: &top {Topk: {topk: 1}}
PaddleX 3 classifier by Pillow's bicubic:
  Global: {model_name: PP-HGNetV2-B0}
  PreProcess:
    transform_ops:
    - ResizeImage: {resize_short: 232, backend: pil, interpolation: bicubic}
    - CropImage: {size: [224, 200]}
    - NormalizeImage: {mean: [0.5, 0.4, 0.3], std: [0.2, 0.3, 0.4]}
    - ToCHWImage:
  PostProcess: *top
PaddleX 3 classifier by Pillow's bilinear:
  Global: {model_name: any}
  PreProcess:
    transform_ops:
    - ResizeImage: {size: [192, 256], backend: pil, interpolation: bilinear}
    - NormalizeImage:
    - ToCHWImage:
  PostProcess: *top
PaddleX 3 text detector:
  sizes: [[20, 30], [30, 40], [720, 1280], [1504, 1920], [300, 4100]]
  Global: {model_name: PP-OCRv4_mobile_det}
  PreProcess: &page
    transform_ops:
    - DecodeImage: {channel_first: false, img_mode: BGR}
    - DetLabelEncode:
    - DetResizeForTest:
    - NormalizeImage: {order: hwc, scale: 1./255.}
    - ToCHWImage:
    - KeepKeys: {keep_keys: [image]}
  PostProcess: {name: DBPostProcess}
PaddleX 3 seal detector:
  sizes: [[300, 420], [900, 800], [40, 700]]
  Global: {model_name: PP-OCRv4_mobile_seal_det}
  PreProcess: *page
  PostProcess: {name: DBPostProcess}
PaddleX 3 text recogniser:
  sizes: &lines [[31, 100], [48, 320], [47, 611], [49, 1127], [20, 1900], [200, 3]]
  Global: {model_name: PP-OCRv4_mobile_rec}
  PreProcess:
    transform_ops:
    - DecodeImage: {channel_first: false, img_mode: BGR}
    - RecResizeImg: {image_shape: [3, 48, 320]}
  PostProcess: {name: CTCLabelDecode}
PaddleX 3 table:
  Global: {model_name: SLANet}
  PreProcess:
    transform_ops:
    - DecodeImage: {channel_first: false, img_mode: BGR}
    - TableLabelEncode: {merge_no_span_structure: true}
    - TableBoxEncode: {in_box_format: xyxyxyxy}
    - ResizeTableImage: {max_len: 488}
    - NormalizeImage: {order: hwc, scale: 1./255.}
    - PaddingTableImage: {size: [488, 488]}
    - ToCHWImage:
  PostProcess: {name: TableLabelDecode, character_dict: [a]}
PaddleX 3 R-CNN:
  inputs: &sides {im_shape: 2, scale_factor: 2}
  Global: {model_name: FasterRCNN-ResNet50-FPN}
  label_list: [a]
  Preprocess:
  - {type: Resize, target_size: [400, 667], keep_ratio: true}
  - {type: NormalizeImage}
  - {type: Permute}
  - {type: PadStride}
PaddleX 3 segmenter:
  Global: {model_name: PP-LiteSeg-T}
  Deploy: {transforms: [{type: Resize, target_size: [512, 256]}, {type: Normalize}]}
PaddleX 2 classifier:
  version: 2.1.0
  Model: ResNet50
  _Attributes: {model_type: classifier}
  Transforms: [ResizeByShort: {short_size: 256}, CenterCrop: {}, Normalize: {min_val: [5, 0, 10]}]
PaddleX 2 R-CNN:
  inputs: *sides
  version: 2.1.0
  Model: FasterRCNN
  _Attributes: {model_type: detector}
  _init_params: {with_fpn: true}
  Transforms: [ResizeByShort: {short_size: 400, max_size: 600, interp: CUBIC}, Normalize: {}]
PaddleX 2 letterbox:
  inputs: *sides
  version: 2.1.0
  Model: YOLOv3
  _Attributes: {model_type: detector}
  Transforms:
  - Resize: {target_size: [320, 416], keep_ratio: true, interp: NEAREST}
  - Padding: {target_size: [320, 416], pad_mode: 1, im_padding_value: [10, 120, 230]}
  - Normalize: {}
PaddleX 2 segmenter:
  version: 2.1.0
  Model: UNet
  _Attributes: {model_type: segmenter}
  Transforms: [ResizeByLong: {long_size: 300}, Padding: {pad_mode: 2}, Normalize: {}]
PaddleX 1 classifier:
  version: 1.3.11
  Model: MobileNetV2
  _Attributes: {model_type: classifier}
  Transforms: [ResizeByShort: {}, CenterCrop: {}, Normalize: {}]
PaddleX 1 YOLO for one size:
  inputs: {im_size: 2}
  version: 1.3.11
  Model: YOLOv3
  _Attributes: {model_type: detector, fixed_input_shape: [416, 416]}
  _init_params: {}
  Transforms: [Resize: {interp: CUBIC}, Normalize: {}]
PaddleX 1 R-CNN:
  inputs: {im_info: 3, im_shape: 3}
  version: 1.3.11
  Model: FasterRCNN
  _Attributes: {model_type: detector}
  Transforms: [Normalize: {}, ResizeByShort: {short_size: 400, max_size: 600}, Padding: {coarsest_stride: 32}]
PaddleX 1 segmenter for one size:
  version: 1.3.11
  Model: UNet
  TransformsMode: BGR
  _Attributes: {model_type: segmenter, fixed_input_shape: [384, 384]}
  _init_params: {}
  Transforms: [ResizeByLong: {long_size: 512}, Normalize: {}]
PaddleDetection R-CNN:
  inputs: *sides
  Preprocess:
  - {type: Resize, target_size: [400, 667], keep_ratio: true, interp: 2}
  - {type: NormalizeImage, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - {type: Permute}
  - {type: PadStride, stride: 32}
PaddleDetection YOLOX:
  inputs: {scale_factor: 2}
  Preprocess:
  - {type: Resize, target_size: [416, 416], keep_ratio: true, interp: 1}
  - {type: Pad, size: [416, 416], fill_value: [114.0, 114.0, 114.0]}
  - {type: Permute}
PaddleDetection with no mean:
  inputs: *sides
  Preprocess:
  - {type: Resize, target_size: [320, 480], keep_ratio: false, interp: 0}
  - {type: NormalizeImage, mean: [0.5, 0.5, 0.5], std: [2, 2, 2], norm_type: none}
  - {type: Permute}
PaddleSeg as exported:
  Deploy: {transforms: [type: Normalize]}
PaddleSeg to a multiple:
  Deploy:
    transforms:
    - {type: Resize, target_size: [500, 300], keep_ratio: true, size_divisor: 32}
    - {type: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
PaddleSeg with limits:
  Deploy:
    transforms:
    - {type: LimitLong, max_long: 600, min_long: 300}
    - {type: Padding, target_size: [640, 600]}
    - {type: Normalize}
PaddleSeg by each side:
  Deploy:
    transforms:
    - {type: ResizeByShort, short_size: 300}
    - {type: ResizeByLong, long_size: 256}
    - {type: Resize, target_size: [200, 100], interp: CUBIC}
PaddleOCR detector:
  sizes: [[20, 30], [480, 640], [720, 1280], [1504, 1920], [1081, 777]]
  recipe: ocr-det
PaddleOCR recogniser: {recipe: ocr-rec, height: 48, sizes: *lines}
PaddleOCR 2.0 recogniser: {recipe: ocr-rec, height: 32, shape: [3, 32, 100], sizes: *lines}
PaddleOCR direction: {recipe: ocr-cls, shape: [3, 48, 100], sizes: *lines}
