# yaml-language-server: $schema=../schema/film.schema.json
#
#   rasterfx render trailer.yaml -o trailer.mp4
size: 1280x720
vars: {logo: logo.png, wishlist: Wishlist it now}
audio: {input: theme.wav, loop: true, fade-out: 2s}

styles:
  shout:
    size: 128
    color: {from: '#ff5a36', to: '#fff3a0'}
    outline: 8
    outline-color: '#2a0a30'
    shadow: [0, 10]
    shadow-color: '#0009'
  cool:
    size: 128
    color: {from: '#38b8ff', to: white}
    outline: 8
    outline-color: '#10083a'
    shadow: [0, 10]
    shadow-color: '#0009'
  line: {size: 48, color: '#fff4dc', outline: 3, outline-color: '#1a1030', shadow: [0, 4], shadow-color: '#1a1030'}

shots:
  # Take-off
  - duration: 4s
    transition: {kind: fade, duration: 1s}
    layers:
      - {input: sky.png}
      - {input: clouds.png, effect: scroll, speed: 16px/s}
      - {input: peaks.png, effect: scroll, speed: {1s: 30px/s, 4s: 120px/s, ease: in}}
      - {input: hills.png, effect: scroll, speed: {1s: 60px/s, 4s: 360px/s, ease: in}}
      - <<: &ship {input: ship.png, cells: 8x5, cell: 0-23, sequence-fps: 16, fit: none, zoom: 4}
        offset: {0.3s: [-65%, 22%], 2s: [-14%, 2%], 3.1s: [-6%, -2%], 4s: [70%, -24%], ease: smooth}
        rotate: {0.3s: -14, 2.2s: -2, 3s: 0, 4s: -12, ease: smooth}
      - {input: trees.png, effect: scroll, speed: {1s: 120px/s, 4s: 1200px/s, ease: in}}
      - {text: One pilot. No way home., style: line, offset: [0, -33%], reveal: {0.8s: 0, 2.2s: 1}}

  # A dogfight
  - duration: 3s
    transition: {kind: wipe, direction: left, duration: 0.5s, softness: 0.2}
    layers:
      - {input: stars.png, effect: gradius, speed: {0s: 0.3, 3s: 0.05, ease: out}}
      - {<<: *ship, flip: across, zoom: 3, to: 1.5s, offset: {0s: [65%, 0], 1.4s: [26%, 14%], ease: out}}
      - <<: &bolt {fill: {from: '#40e0ff00', to: white, angle: 90}, size: [160, 10], corner: 5, blend: add}
        from: 1s
        to: 1.35s
        offset: {1s: [-16%, 14%], 1.35s: [22%, 14%]}
      - {<<: *bolt, from: 1.15s, to: 1.5s, offset: {1.15s: [-16%, 15%], 1.5s: [22%, 15%]}}
      - {<<: *ship, offset: {0s: [-65%, 30%], 1s: [-28%, 14%], 2s: [-24%, 16%], 3s: [-8%, 24%], ease: smooth}}
      - {<<: *ship, cell: 24-39, play: once, from: 1.35s, zoom: 6, offset: [26%, 14%]}
      - {text: FIGHT, style: shout, from: 1.35s, offset: [0, -24%], zoom: {1.35s: 3, 1.55s: 1, ease: out}}

  # The tunnel
  - duration: 2.5s
    transition: {kind: fade, color: white, duration: 0.5s}
    layers:
      - layers:
          - {input: stars.png}
          - {input: bg.png, effect: xexex, diverge: true, xo: {0s: 0.3, 2.5s: 0.7, ease: in-out}}
        zoom: 1.3
        rotate: {0s: -8, 2.5s: 8, ease: in-out}
      - {text: WARP, style: cool, zoom: {0.3s: 0, 0.7s: 1.5, ease: out}, rotate: {0s: -8, 2.5s: 8, ease: in-out}}

  - duration: 3s
    transition: {kind: wave, duration: 1s}
    layers:
      - input: lava.png
        effect:
          - {effect: scroll, direction: up, speed: 60px/s, edge: mirror}
          - {effect: darius, waves: 2, depth: {0s: 0.01, 3s: 0.06}, edge: mirror}
      - {fill: {from: '#0000', to: '#100008d0', radial: true}}
      - {text: SURVIVE, style: shout, zoom: 1.5, effect: darius, edge: transparent, speed: 1, depth: 0.012}

  - duration: 4.5s
    transition: {kind: dissolve, duration: 1.5s}
    layers:
      - {input: torii.yaml, effect: mirage, skip: 3s, antialias: 2}
      - layers:
          - &band {fill: {from: '#0c0820e0', to: '#0c082000', angle: 90}, size: [75%, 12%], anchor: left}
          - {text: Walk worlds made of mirage, style: line, anchor: left, offset: [4%, 0]}
        offset: {1.4s: [-75%, 36%], 1.9s: [0, 36%], ease: out}

  - duration: 4s
    transition: {kind: fade, duration: 1s}
    layers:
      - {input: forest.yaml, effect: mirage, skip: 4s, antialias: 2}
      - layers: [*band, {text: Find what the fog hides, style: line, anchor: left, offset: [4%, 0]}]
        offset: {0.9s: [-75%, 36%], 1.4s: [0, 36%], ease: out}

  # The end card
  - duration: 5s
    transition: {kind: dissolve, duration: 1s, color: '#a0fff0'}
    layers:
      - {input: sky.png}
      - {input: peaks.png, effect: scroll, speed: {0s: 60px/s, 4s: 0, ease: out}}
      - {input: hills.png, effect: scroll, speed: {0s: 150px/s, 4s: 0, ease: out}}
      - {<<: *ship, offset: {0s: [-65%, 16%], 2s: [-18%, 4%], 5s: [-14%, 2%], ease: out}}
      - {input: trees.png, effect: scroll, speed: {0s: 400px/s, 4s: 0, ease: out}}
      - input: "${logo}"
        fit: none
        zoom: 2
        offset: [-60, -170]
        from: 1s
        opacity: {1s: 0, 1.8s: 1}
        effect: darius
        speed: 1.5
        edge: transparent
        depth: {1s: 0.06, 2.8s: 0, ease: out}
      - layers:
          - {fill: {from: '#b0203c', to: '#ff6a3c'}, size: [48%, 13%], corner: 3%}
          - {text: "${wishlist}", style: {size: 48, width: 44%, shadow: [0, 4], shadow-color: '#50102c'}}
        from: 2.2s
        opacity: {2.2s: 0, 2.6s: 1}
        offset: {2.2s: [0, 42%], 2.6s: [0, 34%], ease: out}

  - duration: 1s
    transition: {kind: fade, duration: 1s}
