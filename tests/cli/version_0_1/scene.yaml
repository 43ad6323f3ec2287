# Every key of a scene file that 0.1 documented, but for those of cameras.yaml.
camera: follow
camera-offset: [1.5, 2.5, 6]
camera-aim: [0, 1, -4]
unit: 1
wobble: 28
dissolve: 30
mirage-start: 0
scene-speed: 1

look: day
antialias: 1
bloom: 0.5
bloom-threshold: 0.8
sun-azimuth: -20
sun-elevation: {0s: 20, 4s: 40}
sun-color: '#ffe2c0'
sun-strength: 1.1
sun-size: 3
halo: 0.5
halo-size: 20
ambient: '#747ca4'
bounce: '#5c4050'
toon: 3
shadow-color: '#6c5c9c'
shadow-distance: 30
rim: '#6c4850'
tint: white
saturation: 0.9
glow: 3
glow-color: '#ffc48c'
sky-top: '#2a2350'
sky-horizon: '#d87c5c'
sky-bottom: '#2c1f40'
sky-height: 20
fog: [10, 30]
fog-color: '#9c6478'
fog-strength: 0.3
far-fog: [25, 70]
far-fog-color: '#806070'
mist: [0, 1]
mist-color: '#c89ca0'
mist-strength: 0.2

materials:
  grass: {top: {from: '#4c7858', to: '#8c9c58', origin: -5, length: 20, angle: 30}, sides: '#2c4040'}
  red: {all: {from: '#701820', to: '#f05830', length: 4}, local: true}
  die: {color: '#eee', top: red, bottom: lime, left: blue, right: cyan, front: yellow, back: magenta}
  lamp: {color: orange, emit: 2, opacity: 0.8, shadow: false, two-sided: true}

things:
  gate:
    - {shape: cylinder, size: [0.5, 3.4, 0.5], sides: 8, taper: 0.7, at: [-2, 0, 0], repeat: {count: 2, step: [4, 0, 0]}}
    - {shape: box, size: [5, 0.4, 0.5], at: [0, 3.3, 0], arch: 0.25}

objects:
  - {shape: terrain, size: [40, 3, 40], hills: 10, seed: 2, valley: 6, material: grass}
  - {shape: box, size: [3, 0.2, 2], at: [0, 0, -2], ground: true, material: tan}
  - {use: gate, material: red, at: [0, 0, -4], repeat: {count: 3, step: [0, 0, -4], turn: 10, scale: 0.9}}
  - {shape: cone, size: [2, 4, 2], sides: 6, lean: 0.5, material: '#286050',
     scatter: {count: 12, area: [30, 0, 30], clear: 8, scale: [0.6, 1.4], turn: 90, tilt: 5, seed: 3}}
  - {shape: sphere, size: [1, 1, 1], sides: 6, rough: 0.15, shading: smooth, material: gray,
     scatter: {count: 8, area: [16, 0, 16], clear: 4}}
  - at: [3, 0.5, -3]
    on-ground: true
    roll: 10
    tilt: 20
    turn: 30
    scale: 1.2
    material: die
    group:
      - {shape: box}
      - {shape: sphere, size: [0.6, 0.6, 0.6], at: [0, 1, 0], material: lamp}
  - {model: figure.gltf, height: 1.7, animation: Walk, speed: 2, stride: 1, path: [[0, 0, 0], [0.4, 0, -4], [0, 0, -8]]}
  - {model: figure.gltf, up: z, at: [-3, 1, -6], closed: true, path: [[0, 0, 0], [1, 0, 0], [0, 0, 1]]}
  - {model: figure.gltf, at: [-2, 0, -1], animation: Walk}
