# The keys that a film's 3D layers take.
size: 64x36
fps: 1
shots:
  - duration: 2s
    layers:
      - {input: scene.yaml, effect: mirage, speed: 2, skip: 1s, sky: false, antialias: 0, fov: {0s: 60, 2s: 50}}
  - duration: 2s
    layers:
      - {input: figure.gltf, effect: darius, depth: 0.02, camera: orbit, camera-time: 5, animation: none, up: y}
