# A side-scroller: a pilgrim meets a stag in the fog, while the forest behind them wavers and comes apart.
camera: side
look: silhouette
camera-offset: [1.6, 0.7, 22]
camera-aim: [1.6, 2.4, 0]
fov: 20
# Depths count from 4 m before the pilgrim, so a thing at Z lies 4 - Z deep.
wobble: 24    # a narrow lens makes short waves, which turn to zigzags much over 10 m past this
dissolve: 41  # solid to 16 m deep, and mostly holes at 41
glow: 2.5
glow-color: '#e8f4ec'

# The sun's halo is the only backlight. It keeps behind the pilgrim, and leaves the corners dark.
sun-azimuth: 182.5
sun-elevation: 3.5
sun-color: '#f4fff0'
halo: 0.95
halo-size: 10
sky-top: '#040c14'
sky-horizon: '#486068'
sky-bottom: '#486068'
sky-height: 17
fog: [1.5, 14]  # just reaches the ridge, so that the nearest plants are darker still
fog-color: '#405860'
fog-strength: 0.4
far-fog: [4, 45]
mist-strength: 0
shadow-distance: 0

materials:
  ink: {color: '#040608', emit: 1}  # unlit, so that fog alone sets each layer's grey
  spark: {color: '#fff4d0', emit: 4}
  ember: {color: '#ff9838', emit: 9}
  shaft: {color: '#f0f8e8', emit: 1, opacity: 0.06}

things:
  twig:
    - {shape: cone, size: [0.1, 1.5, 0.1], sides: 3, lean: -0.5}
    - {shape: cone, size: [0.05, 0.8, 0.05], at: [-0.08, 0.6, 0], roll: -25, sides: 3, lean: 0.2}
  branch:
    - {shape: cylinder, size: [0.32, 4, 0.32], sides: 4, taper: 0.1, lean: -1.2, rough: 0.25}
    - {use: twig, at: [-0.15, 1.4, 0], roll: 45}
    - {use: twig, at: [-0.36, 2.2, 0], roll: 15, turn: 180}
    - {use: twig, at: [-0.68, 3, 0], roll: 55, scale: 0.7}
  vine:
    - {shape: cone, size: [0.04, 3.2, 0.04], roll: 180, sides: 3, lean: 0.1}
    - {shape: cone, size: [0.09, 0.2, 0.02], at: [0, -0.9, 0], roll: 140, sides: 3,
       repeat: {count: 12, step: [-0.008, -0.19, 0], turn: 165}}
  leaves: {shape: sphere, size: [0.13, 0.3, 0.02], sides: 4,
           scatter: {count: 60, area: [1.5, 0.7, 0.3], scale: [0.6, 1.3], tilt: 180, turn: 60}}
  oak:
    - {shape: cylinder, size: [1.2, 15, 1.2], at: [0, -1, 0], sides: 7, taper: 0.25, lean: 2.4, rough: 0.2}
    - {shape: cone, size: [0.7, 2.2, 0.7], at: [0, 1.8, 0], roll: 178, sides: 5, lean: 2, rough: 0.1,
       repeat: {count: 5, turn: 80}}
    - {use: branch, at: [0.2, 3.5, 0], roll: -80}
    - {use: branch, at: [0.3, 4.4, 0], roll: -55, turn: 180, scale: 1.2}
    - {use: branch, at: [0.7, 6.4, 0], roll: -50, turn: 30}
    - {use: vine, at: [-2, 6.4, 0], repeat: {count: 2, step: [-0.7, 1.1, 0], turn: 180}}
  sapling:
    - {shape: cone, size: [0.55, 17, 0.55], at: [0, -2, 0], sides: 4, lean: 2}
    - {use: twig, at: [0.18, 3, 0], roll: -60, repeat: {count: 4, step: [0.14, 1.5, 0], turn: 160}}
  tuft: {shape: cone, size: [0.035, 0.38, 0.035], sides: 3, on-ground: false,  # lean would cost triangles
         scatter: {count: 10, area: [0.3, 0, 0.1], scale: [0.4, 1.2], tilt: 32}}
  pair: {shape: cone, size: [0.085, 0.22, 0.02], roll: 62, sides: 3, repeat: {count: 2, turn: 180}}
  frond:
    - {shape: cylinder, size: [0.04, 1.3, 0.04], sides: 3, taper: 0.3, lean: 0.5}
    - {use: pair, at: [0.02, 0.3, 0], roll: -12, repeat: {count: 4, step: [0.024, 0.09, 0]}}
    - {use: pair, at: [0.13, 0.66, 0], roll: -25, scale: 0.8, repeat: {count: 4, step: [0.037, 0.08, 0]}}
    - {use: pair, at: [0.28, 0.98, 0], roll: -35, scale: 0.5, repeat: {count: 5, step: [0.045, 0.065, 0]}}
  fern:
    - {use: frond, roll: -40}
    - {use: frond, roll: -5, scale: 1.1}
    - {use: frond, roll: -15, turn: 180, scale: 0.9}
    - {use: frond, roll: -50, turn: 180, scale: 0.8}
  mound: {shape: sphere, size: [13, 3.4, 3], at: [0, -3.2, 0], sides: 24}
  cage:
    - {shape: cylinder, size: [0.03, 1.8, 0.03], at: [0, 0.9, 0], sides: 3}
    - {shape: cone, size: [0.66, 0.25, 0.66], at: [0, 0.75, 0], sides: 8, arch: 0.06}
    - {shape: box, size: [0.03, 0.82, 0.03], at: [-0.26, 0, 0], repeat: {count: 5, step: [0.13, 0, 0]}}
    - {shape: cylinder, size: [0.62, 0.07, 0.62], sides: 8}
    - {shape: sphere, size: [0.2, 0.26, 0.2], at: [0, 0.2, -0.2], sides: 8, material: ember}
  stag:
    - {shape: sphere, size: [2.1, 0.95, 0.7], at: [0.1, 1.42, 0], roll: 5, sides: 18}
    - {shape: cylinder, size: [0.07, 2.2, 0.07], at: [-0.8, -0.3, 0], sides: 4, taper: 4, lean: 0.2,
       repeat: {count: 2, step: [1.25, 0, 0]}}
    - {shape: cylinder, size: [0.07, 2.2, 0.07], at: [-0.4, -0.3, 0], sides: 4, taper: 4, lean: -0.25,
       repeat: {count: 2, step: [1.4, 0, 0]}}
    - {shape: cylinder, size: [0.85, 1.4, 0.5], at: [-0.5, 1.85, 0], roll: 40, taper: 0.4, lean: 0.3}
    - {shape: sphere, size: [1, 1.1, 0.6], at: [-0.55, 1.33, 0], sides: 14}
    - {shape: cylinder, size: [0.42, 0.75, 0.3], at: [-0.95, 2.95, 0], roll: 105, sides: 6, taper: 0.35}
    - {shape: sphere, size: [0.14, 0.45, 0.1], at: [-1, 3, 0], roll: -70, sides: 5}
    - {use: branch, at: [-1.1, 3, 0], roll: -52, scale: 0.48, repeat: {count: 2, turn: 180}}
    - {shape: sphere, size: [0.08, 0.07, 0.08], at: [-1.22, 2.92, 0.2], sides: 5, material: spark}

objects:
  - material: ink
    group:
      # The pilgrim's ridge. Buried spheres look solid edge on, where a terrain is a thin sheet.
      - {use: mound, at: [-9, 0, 0], ground: true, repeat: {count: 4, step: [7.5, 0.12, 0]}}
      - {shape: box, size: [44, 3, 3], at: [0, -3.2, 0], ground: true}
      - {model: walker.glb, material: ink, speed: 1.25, path: [[-7, 0, 0], [7, 0, 0]]}
      - {use: tuft, at: [1.5, 0, 0], scatter: {count: 160, area: [30, 0, 1.2], scale: [0.5, 1.3]}}
      - {use: fern, at: [0, 0, -0.5], scatter: {count: 8, area: [30, 0, 0], scale: [0.4, 0.8], turn: 30}}
      - {shape: sphere, size: [1, 0.7, 0.6], at: [0, -0.35, -0.6], sides: 10, rough: 0.15, roll: 25,
         scatter: {count: 9, area: [30, 0, 0], scale: [0.5, 1.2], turn: 30, seed: 3}}
      - {use: oak, at: [-10, 0, -1], scale: 1.15}
      - {use: leaves, at: [-6.7, 5.8, -1], roll: -20, repeat: {count: 3, step: [-1, 0.2, 0], turn: 180}}
      - {use: oak, at: [14, 0.2, -1], turn: 180, scale: 1.1}
      - {use: cage, at: [11.6, 2.1, -1]}
      - {use: vine, at: [0, 7.8, -1], on-ground: false, scatter: {count: 20, area: [30, 2, 1]}}
      - {use: leaves, at: [1, 6.55, 0], on-ground: false, scatter: {count: 38, area: [29, 0.5, 1], turn: 20}}
      - {use: leaves, at: [11, 5.6, -1], roll: 20, repeat: {count: 3, step: [0.9, 0.3, 0], turn: 180}}
      # Behind, each layer is paler than the last.
      - {use: mound, at: [-14, 0, -7], ground: true, repeat: {count: 4, step: [10.5, -0.05, 0]}}
      - {use: mound, at: [-14.4, 0.3, -12], repeat: {count: 4, step: [12, 0.08, 0]}}
      - {use: tuft, at: [0, 0, -7], scatter: {count: 40, area: [36, 0, 0.5], scale: [0.8, 1.8]}}
      - {use: oak, at: [-2, -0.4, -7], roll: -5, scale: 0.85, repeat: {count: 2, step: [21, 0, 0], turn: 180}}
      - {use: stag, at: [9.7, 0.65, -11.5], scale: 1.3}
      - {use: sapling, at: [1, 0, -23], on-ground: false,
         scatter: {count: 24, area: [40, 0, 11], scale: [0.8, 1.6], tilt: 7, seed: 2}}
      - {use: sapling, at: [-13.5, 0, -12], roll: 6, repeat: {count: 4, step: [5.6, 0, 0.8], turn: 140}}
      - {use: oak, at: [-15, -1, -22], scale: 1.3, repeat: {count: 4, step: [10.5, 0, -1], turn: 170}}
      # Close to the lens, these sweep past at over twice the pace of the ridge.
      - {use: fern, at: [-8, 0, 13], repeat: {count: 4, step: [6.3, 0.03, 0], turn: 170}}
      - {use: branch, at: [-2.5, 3.9, 13], roll: -125, scale: 0.7}
      - {use: leaves, at: [-2, 3.3, 13], scale: 0.8, repeat: {count: 3, step: [3.6, 0.05, 0], turn: 180}}
  # Shafts of light, and motes.
  - {shape: box, size: [1.3, 12, 0.01], at: [-5, -1, -5], roll: -24, taper: 0.2, material: shaft,
     repeat: {count: 4, step: [4.7, 0, -1]}}
  - {shape: sphere, size: [0.025, 0.025, 0.025], at: [0, 2.5, -3], sides: 4, material: spark,
     on-ground: false, scatter: {count: 140, area: [30, 4, 12], scale: [0.5, 1.4]}}
