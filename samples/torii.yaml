# A pilgrim crosses a lake at dusk, while the gates ahead and a pagoda form out of the mirage.
duration: 12
# The camera starts inside the bend, where the gates fan out, then falls in behind the pilgrim.
eye: {0s: [-4, 1.2, 11.5], 4s: [-1.1, 1.4, 6.4], 8s: [-0.4, 1.8, 0.3], 12s: [-0.6, 2.6, -5.6]}
target: {0s: [-3, 2.6, -6], 4s: [-2.2, 3.4, -12], 8s: [-0.8, 3.7, -18], 12s: [-1.5, 3.9, -24]}
fov: 52
wobble: 27
dissolve: 44  # solid within 17 m, and mostly holes at 44
glow: 7
glow-color: '#ffb458'

# A low sun ahead backlights the gates, so the ambient light is strong enough to keep them red.
sun-azimuth: -153
sun-elevation: 10
sun-size: 7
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
far-fog: [44, 56]

materials:
  red: {all: {from: '#801428', to: '#ff5428', length: 4}, local: true}
  black: {color: '#302434'}
  gold: {color: '#f0a040', emit: 0.8}
  flame: {color: '#ff8434', emit: 4.5, shadow: false}
  stone: {top: '#888098', sides: {from: '#30344c', to: '#80748c', length: 1.8}, local: true}
  paving: {top: {from: '#706c90', to: '#a88c94', origin: -0.4, length: 0.8}, sides: '#504868',
           local: true, shadow: false}
  moss: {top: '#3c6c58', sides: '#2c3854'}
  needles: {top: '#508060', sides: '#204850', bottom: '#1c3444'}
  blossom: {top: '#ffd8d0', sides: '#ffb0b0', bottom: '#f090a8', shadow: false}
  water: {top: {from: '#102c50', to: '#406088', origin: -6, length: 36}, emit: 1, shadow: false}
  leaf: {color: '#387870', shadow: false}
  sunlit: {color: '#ffb088', emit: 0.95, shadow: false}

things:
  post:
    - {shape: cylinder, size: [0.46, 4.3, 0.46], sides: 9, taper: 0.82, lean: 0.16, material: red}
    - {shape: cylinder, size: [0.58, 1, 0.58], at: [0, -0.4, 0], sides: 9, taper: 0.9, material: black}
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
  # These two stand 45 m from their origin, so a repeat that turns them lays them along an arc.
  bay:
    - {use: gate, at: [45, 0, 0]}
    - {shape: box, size: [7.4, 1.4, 2.2], at: [45, -1.6, 0.45], taper: 0.92, material: paving}
    - {use: lantern, at: [42.15, 0, 0.9], repeat: {count: 2, step: [5.7, 0, 0]}}
  row:
    - {shape: box, size: [3.6, 1.4, 0.82], at: [45, -1.42, 0], material: {color: '#383450', shadow: false}}
    - {shape: box, size: [1.1, 0.15, 0.72], at: [43.8, -0.15, 0], material: paving,
       repeat: {count: 3, step: [1.17, 0, 0.06]}}
  rock: {shape: sphere, size: [3, 1.4, 2.4], at: [0, -0.8, 0], sides: 7, rough: 0.2, material: moss}
  bough: {shape: sphere, size: [1.5, 0.5, 1.3], sides: 6, rough: 0.2, material: needles,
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
    - {shape: sphere, size: [1.1, 0.7, 1.1], at: [0, 3.9, 0], sides: 6, rough: 0.15, material: blossom,
       scatter: {count: 44, area: [5, 1, 4.4], scale: [0.4, 1.1], tilt: 20}}
    - {shape: sphere, size: [1.3, 0.8, 1.3], at: [0, 4.8, 0], sides: 6, rough: 0.15, material: blossom,
       scatter: {count: 20, area: [3, 1, 3], scale: [0.5, 1.1], tilt: 20}}
  cedar:
    - {shape: cylinder, size: [0.3, 3, 0.3], at: [0, -1, 0], sides: 5, material: black}
    - {shape: cone, size: [2.3, 2.8, 2.3], at: [0, 0.8, 0], sides: 7, material: needles,
       repeat: {count: 3, step: [0, 1.2, 0], turn: 25, scale: 0.82}}
  reeds: {shape: cone, size: [0.08, 1, 0.08], sides: 3, lean: 0.3, material: leaf,
          scatter: {count: 18, area: [0.8, 0, 0.9], scale: [0.5, 1.3]}}
  storey:
    - {shape: box, size: [2.6, 1.6, 2.6], material: '#d04028'}
    - {shape: box, size: [2.7, 0.5, 0.6], at: [0, 0.5, 0], material: flame, repeat: {count: 2, turn: 90}}
    - {shape: box, size: [5.2, 0.7, 5.2], at: [0, 1.2, 0], taper: 0.35, arch: 0.5, material: black}

objects:
  - {shape: box, size: [120, 0.1, 66], at: [0, -0.5, -21], material: water}
  - {use: row, at: [-45, 0, 0], turn: -12, ground: true, repeat: {count: 20, turn: 1}}
  - {use: row, at: [-45, 0.15, 0], turn: 7.9, ground: true, repeat: {count: 7, turn: 0.6, step: [0, 0.15, 0]}}
  - {use: row, at: [-45, 1.05, 0], turn: 12.5, ground: true, repeat: {count: 40, turn: 1}}
  - {use: bay, at: [-45, 0, 0], repeat: {count: 2, turn: 6.5}}
  - {use: bay, at: [-45, 1.05, 0], turn: 16, repeat: {count: 8, turn: 5.5}}
  - {model: walker.glb, speed: 1.25, path: [[-0.2, 0, 4.5], [0, 0, 0], [-0.4, 0, -6], [-1.7, 0, -12.3]]}

  - {shape: sphere, size: [18, 6, 12], at: [11, -3.5, -28], sides: 10, rough: 0.15, material: moss,
     ground: true}
  - {use: storey, at: [7.5, 1.6, -27], turn: 15, repeat: {count: 5, step: [0, 1.35, 0], scale: 0.94}}
  - {shape: cone, size: [0.35, 3, 0.35], at: [7.5, 8.4, -27], sides: 5, material: gold}
  - {use: cedar, at: [14, 0, -27], scatter: {count: 9, area: [8, 0, 6], scale: [0.7, 1.3], seed: 3}}
  - {use: pine, at: [-12.4, -0.3, -0.8], scale: 1.2}
  - {use: cherry, at: [7, -0.3, -2], scale: 1.1}
  - {use: cherry, at: [11, -0.3, -17], turn: 70}

  # Small things on the flat lake make it read as water: reeds, pads, floating lamps, glints.
  - {use: reeds, at: [-6.8, -0.4, 6.4], repeat: {count: 5, step: [0.3, 0, -3.6], turn: 70}}
  - {use: reeds, at: [4.8, -0.4, 1], repeat: {count: 5, step: [0, 0, -4.4], turn: 70}}
  - {shape: cylinder, size: [0.55, 0.02, 0.5], at: [0, -0.39, -2], sides: 7, material: leaf,
     on-ground: false, scatter: {count: 220, area: [22, 0, 26], clear: 5, scale: [0.4, 1.2]}}
  - {shape: box, size: [0.13, 0.15, 0.13], at: [0, -0.4, -12], taper: 1.2, material: flame,
     on-ground: false, scatter: {count: 80, area: [44, 0, 32], clear: 7}}
  - {shape: cylinder, size: [1.2, 0.01, 0.1], at: [-12, -0.4, -10], sides: 4, material: sunlit,
     on-ground: false, scatter: {count: 220, area: [12, 0, 30], scale: [0.4, 1.6], turn: 3}}
  # These stay deep in the mirage, which tears them into burning clouds.
  - {shape: sphere, size: [16, 0.6, 3], at: [-4, 14, -35], sides: 8, material: sunlit,
     on-ground: false, scatter: {count: 7, area: [70, 7, 4], turn: 10, seed: 5}}
