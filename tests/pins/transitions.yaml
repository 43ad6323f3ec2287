# Every kind of transition, with chains, keyframes and scenes.
size: 1280x720
vars: {logo: ../../samples/logo.png}
audio: {input: ../../samples/theme.wav, loop: true, fade-out: 2s}

shots:
  - duration: 4s
    transition: {kind: fade, duration: 1s}
    layers:
      - {input: ../../samples/sky.png}
      - {input: ../../samples/clouds.png, effect: scroll, speed: 16px/s}
      - {input: ../../samples/peaks.png, effect: scroll, speed: {1s: 30px/s, 4s: 120px/s, ease: in}}
      - {input: ../../samples/hills.png, effect: scroll, speed: {1s: 60px/s, 4s: 360px/s, ease: in}}
      - {input: ../../samples/trees.png, effect: scroll, speed: {1s: 120px/s, 4s: 1200px/s, ease: in}}

  - duration: 2.5s
    transition: {kind: wipe, direction: left, duration: 0.5s, softness: 0.2}
    layers:
      - {input: ../../samples/stars.png, effect: gradius, speed: {0s: 0.3, 2.5s: 0.05, ease: out}}

  - duration: 2.5s
    transition: {kind: fade, color: white, duration: 0.5s}
    layers:
      - {input: ../../samples/stars.png}
      - {input: ../../samples/bg.png, effect: xexex, diverge: true, xo: {0s: 0.3, 2.5s: 0.7, ease: in-out}}

  - duration: 3s
    transition: {kind: wave, duration: 1s}
    layers:
      - input: ../../samples/lava.png
        effect:
          - {effect: scroll, direction: up, speed: 60px/s, edge: mirror}
          - {effect: darius, waves: 2, depth: {0s: 0.01, 3s: 0.06}, edge: mirror}

  - duration: 4.5s
    transition: {kind: dissolve, duration: 1.5s}
    layers:
      - {input: ../../samples/torii.yaml, effect: mirage, skip: 3s, antialias: 2}

  - duration: 4s
    transition: {kind: fade, duration: 1s}
    layers:
      - {input: ../../samples/forest.yaml, effect: mirage, skip: 4s, antialias: 2}

  - duration: 5s
    transition: {kind: dissolve, duration: 1s, color: '#a0fff0'}
    layers:
      - {input: ../../samples/sky.png}
      - {input: ../../samples/peaks.png, effect: scroll, speed: {0s: 60px/s, 4s: 0, ease: out}}
      - {input: ../../samples/hills.png, effect: scroll, speed: {0s: 150px/s, 4s: 0, ease: out}}
      - {input: ../../samples/trees.png, effect: scroll, speed: {0s: 400px/s, 4s: 0, ease: out}}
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

  - duration: 1s
    transition: {kind: fade, duration: 1s}

  - duration: 1s
    transition: {kind: iris, duration: 1s, align: after, offset: [20%, -10%], softness: 0.1}
    layers: [../../samples/dusk.png]

  - duration: 1s
    transition: {kind: slide, duration: 1s, align: after, direction: up}
    layers: [../../samples/city.png]

  - duration: 1s
    transition: {kind: mosaic, duration: 1s, align: after}
    layers: [../../samples/stage.png]

  - duration: 1s
    transition: {kind: iris, duration: 1s, align: after, color: black}
    layers: [../../samples/dusk.png]
