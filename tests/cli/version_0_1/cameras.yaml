# A camera on keyframes.
duration: 4s
eye: {0s: [0, 2, 6], 2s: [4, 3, 2], 4s: [0, 5, -4]}
target: {0s: [0, 1, 0], 4s: [0, 0, 0], ease: in-out}
fov: {0s: 60, 4s: 40}
objects:
  - {shape: box, size: [6, 0.1, 6], material: {top: {from: navy, to: gold, origin: -3, length: 6}}}
  - {model: figure.gltf}
