export const HELP = `Usage: p2o-wasm <program | folder | archive> [weights] [options]

Converts a PaddlePaddle inference model to ONNX. The program is a .pdmodel, a .json or a
__model__ file, and its weights are found beside it. An archive is a .tar, .tar.gz or .zip.

  -o, --output FILE            default: beside what was given, and named after it
  --model NAME                 which one to take, if there are several
  --opset N                    7 to 23, kept exactly; default: 17, or more if the model needs it
  --raise-opset                go above --opset if the model needs it

Editing the graph
  --input-shape x=1,3,48,-1    repeatable; -1 or a name makes a dimension dynamic
  --outputs a,b                end the graph at these values, which --inspect shows
  --rename old=new             repeatable; rename an input or an output
  --no-nms                     end a detector at the boxes and scores that enter NMS
  --no-optimize                do not simplify

Weights and metadata
  --fp16                       half precision inside, float32 inputs and outputs
  --dequantize                 make a float model of a quantised one
  --external-data              put the weights in a second file
  --external-data-threshold N  do so from N bytes; default: 2 GiB
  --link-weights               refer to the Paddle weights file in place; needs only the program
  --metadata key=value         repeatable
  --dictionary FILE            embed an OCR dictionary; default: the one in inference.yml
  --no-dictionary              embed none

Unknown operators
  --custom-op name=OnnxName    repeatable; keep one as a custom-domain node
  --replace-op name=PROGRAM    repeatable; inline a small Paddle program in its place

Information
  --inspect                    describe the model, and write nothing
  --list-ops                   list the operators that can be converted
  --json                       print the report on standard output
  -q, --quiet                  print only warnings and errors
  -v, --version
  -h, --help

Paddle2ONNX's flags work too: --model_dir, --save_file, --opset_version and the rest.
Exit status: 0 on success, 1 if the model cannot be converted, 2 on wrong usage.`;
