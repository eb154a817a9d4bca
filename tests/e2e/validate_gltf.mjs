// Prints, as one JSON list, the errors that the Khronos validator finds in each file named on the command line.
import { readFile } from "node:fs/promises";
import path from "node:path";
import validator from "gltf-validator";

const errors = [];
for (const file of process.argv.slice(2)) {
  const beside = async (uri) => new Uint8Array(await readFile(path.join(path.dirname(file), decodeURIComponent(uri))));
  const report = await validator.validateBytes(new Uint8Array(await readFile(file)), {
    uri: file,
    maxIssues: 0,
    ignoredIssues: ["UNUSED_OBJECT", "NODE_EMPTY"],
    externalResourceFunction: beside,
  });
  for (const { severity, code, pointer, message } of report.issues.messages)
    if (severity === 0) errors.push(`${path.basename(file)}: ${code} at ${pointer}: ${message}`);
}
console.log(JSON.stringify(errors));
