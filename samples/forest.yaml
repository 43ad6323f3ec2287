# A side-scroller: a pilgrim comes to a pool, and the stag that drinks there looks up. The forest behind
# them wavers and comes apart.
duration: 13
camera: side
look: silhouette
camera-offset: [1.6, 0.7, 22]
camera-aim: [1.6, 2, 0]
fov: 21
aperture: 0.012

# A narrow lens makes the wobble's waves short. A long unit stretches them, so trunks bend and do not zigzag.
# The depths below count in this unit.
unit: 4
mirage-start: 4.5
wobble: 3.6
dissolve: 11
scene-speed: 0.6
glow: 3
glow-color: '#e8f4ec'

# The sun's halo is the only backlight. It keeps between the two, and leaves the corners dark.
sun-azimuth: 180.5
sun-elevation: 4
sun-color: '#f4fff0'
halo: 0.9
halo-size: 9
sky-top: '#040c14'
sky-horizon: '#2c4450'
sky-bottom: '#2c4450'
sky-height: 17
fog: [0.7, 3.8]
fog-color: '#405860'
fog-strength: 0.35
far-fog: [1.3, 12]
mist-strength: 0
shadow-distance: 0
occlusion: 0

materials:
  ink: {color: '#040608', emit: 1}  # unlit, so that fog alone sets each layer's grey
  water: {color: '#020608', emit: 1, reflect: 0.45, ripple: 0.008}
  spark: {color: '#fff4d0', emit: 3, flicker: 0.5}
  ember: {color: '#ff9838', emit: 9, flicker: 0.5}
  eye: {color: {7.3s: '#040608', 7.9s: '#e8fff4'}, emit: {7.3s: 1, 7.9s: 12}}
  light: {color: '#dcfff4', emit: 1, opacity: 0.17}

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
  leaf: {shape: sphere, size: [0.13, 0.3, 0.02], sides: 4}
  leaves: {use: leaf, at: [0, -0.5, 0],  # they hang below their origin, so that they swing from it
           scatter: {count: 60, area: [1.5, 0.7, 0.3], scale: [0.6, 1.3], tilt: 180, turn: 60, seed: 1}}
  oak:
    - {shape: cylinder, size: [1.2, 15, 1.2], at: [0, -1, 0], sides: 7, taper: 0.25, lean: 2.4, rough: 0.2}
    - {shape: cone, size: [0.7, 2.2, 0.7], at: [0, 1.8, 0], roll: 178, sides: 5, lean: 2, rough: 0.1,
       repeat: {count: 5, turn: 80}}
    - {use: branch, at: [0.2, 3.5, 0], roll: -80}
    - {use: branch, at: [0.3, 4.4, 0], roll: -55, turn: 180, scale: 1.2}
    - {use: branch, at: [0.7, 6.4, 0], roll: -50, turn: 30}
  sapling:
    - {shape: cone, size: [0.55, 17, 0.55], at: [0, -2, 0], sides: 4, lean: 2}
    - {use: twig, at: [0.18, 3, 0], roll: -60, repeat: {count: 4, step: [0.14, 1.5, 0], turn: 160}}
  tuft: {shape: cone, size: [0.035, 0.38, 0.035], sides: 3, on-ground: false,
         scatter: {count: 10, area: [0.3, 0, 0.1], scale: [0.4, 1.2], tilt: 32, seed: 1}}
  reed:
    - {shape: cone, size: [0.03, 1.5, 0.03], sides: 3, lean: 0.12}
    - {shape: sphere, size: [0.055, 0.26, 0.055], at: [0.06, 1.05, 0], roll: -8, sides: 5}
    - {shape: cone, size: [0.05, 0.9, 0.02], sides: 3, lean: -0.3}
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
  cage:  # its origin is the hook
    - {shape: cylinder, size: [0.03, 0.9, 0.03], at: [0, -0.9, 0], sides: 3}
    - {shape: cone, size: [0.56, 0.22, 0.56], at: [0, -1.05, 0], sides: 8, arch: 0.06}
    - {shape: box, size: [0.025, 0.68, 0.025], at: [-0.22, -1.68, 0], repeat: {count: 5, step: [0.11, 0, 0]}}
    - {shape: cylinder, size: [0.52, 0.06, 0.52], at: [0, -1.68, 0], sides: 8}
    - {shape: sphere, size: [0.17, 0.24, 0.17], at: [0, -1.56, -0.2], sides: 8, material: ember}

  # The stag faces -X. Each part that moves has its hinge at its origin.
  foreleg:
    - {shape: cylinder, size: [0.085, 0.65, 0.08], at: [0, -0.65, 0], sides: 8, taper: 3.4}
    - {shape: cylinder, size: [0.085, 0.75, 0.08], at: [0, -0.63, 0], roll: 181, sides: 8, taper: 0.6}
  hindleg:
    - {shape: cylinder, size: [0.09, 0.75, 0.08], at: [0.27, -0.67, 0], roll: 27, sides: 8, taper: 5,
       lean: 0.08}
    - {shape: cylinder, size: [0.1, 0.85, 0.08], at: [0.26, -0.62, 0], roll: 178, sides: 8, taper: 0.5}
  body:
    - {shape: sphere, size: [1.7, 0.68, 0.5], at: [0.05, 0.89, 0], roll: 3}
    - {shape: sphere, size: [1.05, 0.8, 0.5], at: [-0.34, 0.83, 0]}
    - {shape: sphere, size: [0.8, 0.62, 0.5], at: [0.55, 0.96, 0]}
    - {use: foreleg, at: [-0.52, 1.2, 0.12], roll: -7}
    - {use: foreleg, at: [-0.42, 1.2, -0.12], roll: 7}
    - {use: hindleg, at: [0.68, 1.24, 0.12], roll: 6}
    - {use: hindleg, at: [0.56, 1.24, -0.12], roll: -10}
  antler:
    - {shape: cylinder, size: [0.075, 1, 0.075], roll: -58, sides: 5, taper: 0.15, lean: -0.7}
    - {shape: cone, size: [0.05, 0.3, 0.05], at: [0.06, 0.04, 0], roll: 62, sides: 5, lean: 0.12}
    - {shape: cone, size: [0.05, 0.4, 0.05], at: [0.22, 0.19, 0], roll: 42, sides: 5, lean: 0.14,
       repeat: {count: 2, step: [0.15, 0.24, 0]}}
    - {shape: cone, size: [0.04, 0.42, 0.04], at: [0.42, 0.62, 0], roll: -48, sides: 5, lean: -0.14}
    - {shape: cone, size: [0.035, 0.3, 0.035], at: [0.45, 0.78, 0], roll: 35, sides: 5, lean: 0.08}
  head:
    - {shape: sphere, size: [0.38, 0.28, 0.24], at: [-0.06, -0.13, 0]}
    - {shape: cylinder, size: [0.25, 0.36, 0.2], at: [-0.12, 0, 0], roll: 97, taper: 0.48}
    - {shape: sphere, size: [0.13, 0.125, 0.1], at: [-0.47, -0.105, 0]}
    - {use: antler, at: [-0.02, 0.1, 0.06], tilt: 22, roll: -12, scale: 1.1}
    - {use: antler, at: [-0.06, 0.1, -0.06], tilt: 22, roll: 12, turn: 150, scale: 1.1}
    - {shape: sphere, size: [0.065, 0.045, 0.06], at: [-0.16, 0.025, 0.1], sides: 8, material: eye}

objects:
  - {shape: box, size: [90, 0.1, 70], at: [0, -0.45, -16], material: water}
  - material: ink
    group:
      # The pilgrim's bank. Buried spheres look solid edge on, where a terrain is a thin sheet.
      - {use: mound, at: [-3, -0.05, 0], ground: true, repeat: {count: 3, step: [-6, 0.06, 0]}}
      - model: walker.glb
        material: ink
        at: [-8.2, 0, 0]
        turn: 90
        do:
          - {walk: [-1, 0, 0], speed: 1.1}
          - {wait: 3.6s}
          - {walk: [-0.3, 0, 0], speed: 0.55}
      - {use: tuft, at: [-7.5, 0, 0], sway: 0.09, scatter: {count: 100, area: [16, 0, 1], scale: [0.5, 1.3], seed: 1}}
      - {use: fern, at: [-9, 0, -0.5], sway: 0.14,
         scatter: {count: 5, area: [13, 0, 0], scale: [0.5, 0.9], turn: 30, seed: 2}}
      - {use: oak, at: [-6.3, -0.3, -3], scale: 1.1}
      - {use: mound, at: [-8, -0.05, -3]}
      - {use: cage, at: [-3.5, 4.3, -3], roll: '= 7 * sin(tau * time / 2.6)'}
      - {use: oak, at: [9, -0.7, -1], turn: 180, scale: 1.1}
      - {use: oak, at: [-14, 0, -1], roll: 4}
      - {use: mound, at: [11.5, -0.1, -0.5]}
      - {use: reed, at: [7, -0.4, 0.5], on-ground: false, sway: 0.2,
         scatter: {count: 22, area: [3, 0, 2], scale: [0.6, 1.2], tilt: 10, seed: 1}}
      - {use: vine, at: [-3, 7.4, -1], on-ground: false, sway: 0.35, scatter: {count: 20, area: [26, 2, 1], seed: 1}}
      - {use: leaves, at: [-3, 6.3, 0], on-ground: false, sway: 0.14,
         scatter: {count: 46, area: [26, 0.7, 1], turn: 20, seed: 1}}
      - {use: leaf, at: [-2, 3, -1], scale: 0.6, on-ground: false, drift: [0.5, -0.55, 0],
         scatter: {count: 26, area: [24, 8, 6], tilt: 120, seed: 1}}

      # The stag drinks, hears a step, and lifts its head.
      - at: [4.2, -0.35, -4]
        scale: 1.35
        mirage: false
        group:
          - {use: body}
          - {shape: sphere, size: [0.1, 0.3, 0.1], at: [0.85, 1.44, 0], roll: '= -135 + 20 * wiggle(2, 1)'}
          - at: [-0.55, 1.25, 0]
            roll: {2s: 136, 3.4s: 126, 4.6s: 137, 6s: 135, 7.4s: 20, 8.2s: 25, 10.8s: 25, 12.4s: 46, ease: in-out}
            group:
              - {shape: cylinder, size: [0.52, 1, 0.4], taper: 0.45, lean: 0.08}
              - {shape: sphere, size: [0.54, 1.1, 0.4], at: [-0.02, -0.24, 0]}  # the mane
              - at: [0.06, 1, 0]
                roll: {6.1s: -70, 7.6s: -14, 10.8s: -12, 12.4s: -22, ease: in-out}
                turn: {7.2s: 0, 8.2s: 22, ease: in-out}
                group:
                  - {use: head}
                  - {shape: sphere, size: [0.11, 0.3, 0.05], at: [0.06, 0.05, 0.08],
                     roll: {5.4s: -85, 5.5s: -50, 5.7s: -80, 8.8s: -70, 8.9s: -105, 9.1s: -65, ease: in-out}}

      # Behind, each layer is paler than the last.
      - {use: mound, at: [-16, 0, -9], repeat: {count: 2, step: [9, -0.1, 0]}}
      - {use: mound, at: [-14, 0.2, -17], repeat: {count: 4, step: [10, -0.05, 0]}}
      - {use: reed, at: [-3, -0.4, -9], on-ground: false, sway: 0.2,
         scatter: {count: 50, area: [30, 0, 2], scale: [0.5, 1.1], tilt: 10, seed: 2}}
      - {use: oak, at: [-11, -0.4, -8], roll: 3, turn: 180, scale: 0.85}
      - {use: sapling, at: [-16, 0, -12], roll: 6, repeat: {count: 3, step: [3.4, 0, 0.5], turn: 140}}
      - {use: oak, at: [10.5, -0.6, -12], roll: 4, scale: 0.9}
      - {use: sapling, at: [0.5, 0, -19], on-ground: false,
         scatter: {count: 14, area: [40, 0, 5], clear: 11, scale: [0.7, 1.2], tilt: 6, seed: 4}}
      - {use: sapling, at: [-2, 0, -29], on-ground: false, sway: 1.5,
         scatter: {count: 40, area: [46, 0, 12], scale: [0.8, 1.8], tilt: 10, seed: 5}}
      - {use: oak, at: [-16, -1, -22], scale: 1.2, repeat: {count: 3, step: [12.4, 0, -1], turn: 170}}

      # Close to the lens, these are soft, and sweep past at over twice the pace of the bank.
      - {use: mound, at: [-4.6, -0.25, 13], repeat: {count: 2, step: [-5, 0.05, 0]}}
      - {use: fern, at: [-8.7, -0.3, 13], sway: 0.12, repeat: {count: 2, step: [6.6, -0.1, 0], turn: 170}}
      - {use: fern, at: [3.9, -0.45, 14], sway: 0.12}
      - {use: leaves, at: [-7, 3.35, 13], scale: 0.8, sway: 0.1,
         repeat: {count: 4, step: [3.6, 0.02, 0], turn: 180}}

  # Shafts of light, and motes.
  - {shape: shaft, size: [1.7, 14, 1.7], at: [-12.4, -2, -6], roll: -22, taper: 0.3, material: light,
     mirage: false, repeat: {count: 4, step: [4.7, 0, -0.3]}}
  - {shape: shaft, size: [0.6, 13, 0.6], at: [-6.4, -1, -7], roll: -21, taper: 0.4, material: light,
     mirage: false, repeat: {count: 3, step: [4.9, 0, 0]}}
  - {shape: sphere, size: [0.03, 0.03, 0.03], at: [-2, 2.5, 0], sides: 4, material: spark, mirage: false,
     on-ground: false, drift: [0.2, 0.05, 0], bob: 0.15,
     scatter: {count: 140, area: [26, 5, 16], scale: [0.5, 1.4], seed: 1}}
