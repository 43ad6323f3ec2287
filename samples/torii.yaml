# A pilgrim crosses a lake at dusk, climbs to a bridge, and turns to watch a pagoda form out of the mirage.
# There are no textures and no point lights.
duration: 12
# The camera glides low over the water inside the bend, where the gates fan out above their reflections.
eye: {0s: [-3.6, 0.8, 10.5], 3s: [-2.3, 0.9, 6.6], 7s: [-2.3, 1.1, 2.4], 12s: [-3.3, 1.35, -0.4]}
target: {0s: [-3, 1.3, -8], 3s: [-2.1, 1.5, -10], 7s: [-2.5, 2.3, -13], 12s: [-5.8, 3.1, -16]}
fov: 52
aperture: 0.002
wobble: 24
dissolve: 42  # solid within 16 m, and mostly holes at 42
glow: 7
glow-color: '#ffb458'
wind: -35  # into the pilgrim's face, as the scarf flies

# A low sun ahead backlights the gates, so the ambient light is strong enough to keep them red.
sun-azimuth: -164.5
sun-elevation: 10
sun-size: 6
sun-color: '#ffd090'
sun-strength: 1.6
halo: 0.3
halo-size: 18
ambient: '#a8a0d0'
bounce: '#c08080'
shadow-color: '#404080'
shadow-distance: 40
sky-top: '#2c2c70'
sky-horizon: '#f09470'
sky-bottom: '#203860'
sky-height: 22
fog: [10, 50]
fog-color: '#884c78'
fog-strength: 0.65
far-fog: [36, 110]

materials:
  red: {all: {from: '#801428', to: '#ff5428', length: 4}, local: true}
  black: {color: '#302434'}
  gold: {color: '#f0a040', emit: 0.8}
  flame: {color: '#ff8434', emit: 4.5, flicker: 0.35, shadow: false}
  paper: {all: {from: '#ffc070', to: '#e85830', length: 0.2}, local: true, emit: 2.6, flicker: 0.3,
          shadow: false}
  stone: {top: '#888098', sides: {from: '#30344c', to: '#80748c', length: 1.8}, local: true}
  paving: {top: {from: '#7c7098', to: '#c8a49c', origin: -0.5, length: 1}, sides: '#585078', local: true}
  moss: {top: '#3c6c58', sides: '#2c3854'}
  needles: {top: '#508060', sides: '#204850', bottom: '#1c3444'}
  blossom: {top: '#ffd8d0', sides: '#ffb0b0', bottom: '#f090a8', shadow: false}
  water: {color: '#04386c', reflect: 0.7, ripple: 0.018, shadow: false}
  leaf: {color: '#387870', shadow: false}
  sunlit: {color: '#ffb088', emit: 0.95, shadow: false}

things:
  post:
    - {shape: cylinder, size: [0.46, 4.3, 0.46], sides: 9, taper: 0.82, lean: 0.16, material: red}
    - {shape: cylinder, size: [0.6, 1.5, 0.6], at: [0, -1.2, 0], sides: 9, taper: 0.88, material: black}
  gate:
    - {use: post, at: [-2, 0, 0]}
    - {use: post, at: [2, 0, 0], turn: 180}
    - {shape: box, size: [5, 0.3, 0.18], at: [0, 3.25, 0], material: '#e84426'}
    - {shape: box, size: [5.4, 0.3, 0.38], at: [0, 4.15, 0], arch: 0.22, taper: 1.04, material: '#f85028'}
    - {shape: box, size: [5.9, 0.24, 0.58], at: [0, 4.43, 0], arch: 0.34, taper: 1.06, material: black}
    - {shape: box, size: [0.44, 0.72, 0.26], at: [0, 3.5, 0.04], material: black}
    - {shape: box, size: [0.16, 0.12, 0.3], at: [0, 3.61, 0.04], material: gold,
       repeat: {count: 3, step: [0, 0.18, 0]}}
  lantern:
    - {shape: cylinder, size: [0.9, 0.6, 0.9], at: [0, -0.4, 0], sides: 6, taper: 0.7, material: stone}
    - {shape: cylinder, size: [0.3, 0.9, 0.3], sides: 6, taper: 0.8, material: stone}
    - {shape: cylinder, size: [0.36, 0.18, 0.36], at: [0, 0.85, 0], sides: 6, taper: 1.9, material: stone}
    - {shape: box, size: [0.38, 0.4, 0.38], at: [0, 1.03, 0], material: stone}
    - {shape: box, size: [0.4, 0.25, 0.22], at: [0, 1.1, 0], material: flame, repeat: {count: 2, turn: 90}}
    - {shape: cylinder, size: [0.95, 0.26, 0.95], at: [0, 1.42, 0], sides: 6, taper: 0.15, material: stone}
    - {shape: sphere, size: [0.16, 0.22, 0.16], at: [0, 1.65, 0], sides: 6, material: stone}
  # A bay and a slab stand 60 m from their origin, so a repeat that turns them lays them along an arc.
  bay:
    - {use: gate, at: [60, 0, 0]}
    - {shape: box, size: [4.6, 0.2, 0.24], at: [60, -0.48, 0], material: '#b82c24'}
    - {use: lantern, at: [57.1, -0.75, 1.2]}
  slab: {shape: box, size: [2.1, 0.3, 1.04], at: [60, -0.3, 0], material: paving}
  # The steps meet without overlapping, so no faces fight. Each is one pace deep.
  stairs: {shape: box, size: [2.1, 1, 0.55], at: [0, -0.89, 0], material: paving,
           repeat: {count: 5, step: [0, 0.11, -0.55]}}
  # The dark raft and lid keep a lamp from getting lost against the bright water.
  lamp:
    - {shape: box, size: [0.28, 0.07, 0.28], at: [0, -0.03, 0], material: black}
    - {shape: box, size: [0.17, 0.2, 0.17], taper: 1.15, material: paper}
    - {shape: box, size: [0.25, 0.05, 0.25], at: [0, 0.19, 0], taper: 0.5, material: black}
  rock: {shape: sphere, size: [3, 1.4, 2.4], at: [0, -0.8, 0], sides: 7, rough: 0.2, material: moss}
  bough: {shape: sphere, size: [1.5, 0.5, 1.3], sides: 6, rough: 0.2, material: needles, sway: 0.18,
          scatter: {count: 7, area: [2, 0.4, 1.4], scale: [0.6, 1.1]}}
  pine:
    - {use: rock}
    - {shape: cylinder, size: [0.55, 5.5, 0.55], sides: 6, taper: 0.3, lean: 1.8, material: black}
    - {shape: cylinder, size: [0.2, 2, 0.2], at: [0.4, 2.6, 0], roll: 70, sides: 5, lean: 1, material: black}
    - {use: bough, at: [1.6, 5.3, 0]}
    - {use: bough, at: [-1, 4, 0], turn: 160}
    - {use: bough, at: [2, 4, 0.2], turn: 30}
  cherry:
    - {use: rock}
    - {shape: cylinder, size: [0.5, 4.4, 0.5], sides: 6, taper: 0.25, lean: 1.6, material: black,
       repeat: {count: 3, turn: 125}}
    - {shape: sphere, size: [0.75, 0.5, 0.75], at: [0, 3.9, 0], sides: 6, rough: 0.15, material: blossom,
       scatter: {count: 130, area: [4.8, 1.1, 4.2], scale: [0.4, 1.1], tilt: 20}, sway: 0.25}
    - {shape: sphere, size: [0.9, 0.6, 0.9], at: [0, 4.8, 0], sides: 6, rough: 0.15, material: blossom,
       scatter: {count: 50, area: [3, 1, 3], scale: [0.5, 1.1], tilt: 20}, sway: 0.25}
  cedar:
    - {shape: cylinder, size: [0.3, 3, 0.3], at: [0, -1, 0], sides: 5, material: black}
    - {shape: cone, size: [2.3, 2.8, 2.3], at: [0, 0.8, 0], sides: 7, material: needles,
       repeat: {count: 3, step: [0, 1.2, 0], turn: 25, scale: 0.82}}
  reeds: {shape: cone, size: [0.08, 1, 0.08], sides: 3, lean: 0.3, material: leaf, sway: 0.25,
          scatter: {count: 18, area: [0.8, 0, 0.9], scale: [0.5, 1.3]}}
  storey:
    - {shape: box, size: [2.6, 1.6, 2.6], material: '#d04028'}
    - {shape: box, size: [2.7, 0.5, 0.6], at: [0, 0.5, 0], material: flame, repeat: {count: 2, turn: 90}}
    - {shape: box, size: [5.2, 0.7, 5.2], at: [0, 1.2, 0], taper: 0.35, arch: 0.5, material: black}

objects:
  # The lake and the hills stay whole, so that the mirage has something steady to stand against.
  - {shape: box, size: [400, 0.1, 400], at: [0, -0.35, 0], material: water, mirage: false}
  - {shape: cone, size: [46, 7, 14], at: [0, -0.5, -76], sides: 9, rough: 0.15, material: '#504878',
     mirage: false, scatter: {count: 12, area: [190, 0, 26], clear: 30, scale: [0.5, 1.3], turn: 15, seed: 4}}

  # Causeway, stairs and bridge.
  - {use: slab, at: [-60, 0, 0], turn: -9.1, ground: true, repeat: {count: 12, turn: 1.1}}
  - {use: stairs, at: [-0.13, 0, -3.99], turn: 4.8, ground: true}
  - {use: slab, at: [-60, 0.66, 0], turn: 6.71, ground: true, repeat: {count: 36, turn: 1.1}}
  - {shape: box, size: [1.8, 0.8, 0.9], at: [-0.41, -0.4, -7], turn: 6.7, taper: 0.9, material: stone}
  - {use: bay, at: [-60, 0.66, 0], turn: 8.9, repeat: {count: 9, turn: 4.4}}
  - {use: lantern, at: [1.9, 0, 4.2], repeat: {count: 2, step: [0.1, 0, -5.6]}}

  - model: walker.glb
    do:
      - {walk: [[0, 0, 0.9], [-0.1, 0, -3], [-0.35, 0, -6.3], [-0.6, 0, -7.8]], speed: 1.1}
      - {face: [-20, 0, -16], duration: 1.3s}

  # The pagoda hangs in shreds until the pilgrim stops. Then it forms, and lanterns rise round it.
  - {shape: sphere, size: [14, 3, 9], at: [-20, -1.8, -22], sides: 10, rough: 0.15, material: moss,
     ground: true}
  - group:
      - {use: storey, repeat: {count: 5, step: [0, 1.35, 0], scale: 0.94}}
      - {shape: cone, size: [0.35, 3, 0.35], at: [0, 6.8, 0], sides: 5, material: gold}
    at: [-17.5, 0.8, -21]
    turn: 15
    reveal: {0s: 0.5, 8.5s: 0.4, 11.5s: {value: 1, ease: in}}
  - {shape: cylinder, size: [0.2, 0.3, 0.2], at: [-15, 7, -19], sides: 6, taper: 1.3, material: paper,
     reveal: {9s: 0, 11s: 1}, drift: [0.1, 0.7, 0], mirage: false, on-ground: false,
     scatter: {count: 60, area: [15, 14, 12], scale: [0.6, 1.2], seed: 6}}
  - {use: cedar, at: [-24, 0, -21], scatter: {count: 7, area: [6, 0, 5], scale: [0.6, 1.1], seed: 3}}
  - {use: pine, at: [-13, -0.3, -2], scale: 1.2}
  - {use: cherry, at: [5.8, -0.3, -6.5], scale: 1.2}

  # Small things keep the lake alive: reeds, floating lamps, and petals on the wind.
  - {use: reeds, at: [-6, -0.3, 5.5], repeat: {count: 3, step: [-0.9, 0, -4.4], turn: 70}}
  - {use: reeds, at: [4.4, -0.3, 1], repeat: {count: 3, step: [0, 0, -4.4], turn: 70}}
  - {use: lamp, at: [-7.8, -0.25, -2], bob: 0.02, on-ground: false,
     scatter: {count: 12, area: [8, 0, 18], seed: 7}}
  - {shape: sphere, size: [0.08, 0.015, 0.06], sides: 4, at: [0, 2.5, -2], material: blossom, on-ground: false,
     drift: [-0.5, -0.3, 0.6], scatter: {count: 300, area: [14, 5.5, 16], tilt: 90, seed: 1}}
  # These stay deep in the mirage, which tears them into burning clouds.
  - {shape: sphere, size: [16, 0.6, 3], at: [-4, 14, -35], sides: 8, material: sunlit,
     on-ground: false, scatter: {count: 7, area: [70, 7, 4], turn: 10, seed: 5}}
