import { layOut } from "./layout.js";

self.onmessage = ({ data }) => self.postMessage(layOut(data));
