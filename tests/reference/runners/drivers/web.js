// The runner for onnxruntime-web's WebAssembly back end.
import * as ort from "onnxruntime-web";
import { serve } from "../in-node.js";

await serve(ort, "wasm");
