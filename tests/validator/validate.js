// Prints what Khronos's validator finds in a .glb file, as JSON.
const file = require("fs").readFileSync(process.argv[2]);
require("gltf-validator")
  .validateBytes(new Uint8Array(file))
  .then((report) => console.log(JSON.stringify(report.issues)));
