// Runs the WebAssembly build of this example: node host.mjs bits.wasm
import { readFileSync } from "node:fs";

const host = {
  print_line(start, length) {
    console.log(Buffer.from(instance.exports.memory.buffer, start, length).toString());
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
