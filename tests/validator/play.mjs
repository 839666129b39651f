// Plays each clip of a .glb file in three.js. For the phases that follow the file's name, it prints as JSON
// where it has the vertices of all the meshes, the named nodes, and the middle of each mesh.
import { readFileSync } from "node:fs";
import { AnimationMixer, LoopOnce, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [path, ...phases] = process.argv.slice(2);
// Node has no pictures.
const loader = new GLTFLoader().register(() => ({ name: "blank", loadTexture: async () => new Texture() }));
const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const meshes = scene.getObjectsByProperty("isSkinnedMesh", true);
const rounded = (point) => point.toArray().map((m) => Number(m.toFixed(5)));

const clips = animations.map((clip) => {
  const mixer = new AnimationMixer(scene);
  const frames = phases.map((phase) => {
    const action = mixer.clipAction(clip).reset().setLoop(LoopOnce).play();
    action.clampWhenFinished = true;
    mixer.setTime(phase * clip.duration);
    scene.updateMatrixWorld(true);
    const nodes_m = {};
    scene.traverse((node) => (nodes_m[node.name] = rounded(node.getWorldPosition(new Vector3()))));
    const corners_m = meshes.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, at) => rounded(mesh.getVertexPosition(at, new Vector3()))),
    );
    const middles_m = {};
    for (const each of meshes) {
      each.computeBoundingBox();
      middles_m[each.name] = rounded(each.boundingBox.getCenter(new Vector3()));
    }
    return { phase: Number(phase), corners_m, nodes_m, middles_m };
  });
  mixer.stopAllAction();
  return { name: clip.name, length_s: clip.duration, frames };
});
console.log(JSON.stringify(clips));
