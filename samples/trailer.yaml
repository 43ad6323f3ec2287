# yaml-language-server: $schema=../schema/film.schema.json
#
#   rasterfx render trailer.yaml -o trailer.mp4
#   rasterfx render trailer.yaml --each lang --each shape -o 'out/${lang}-${shape}.mp4'
size: ${frame}
bpm: 120
audio: {input: theme.wav, loop: true, fade-out: 4b}
loudness: -14
vars: {logo: logo.png}

variants:
  lang: strings.csv
  shape:
    wide:
      frame: 1280x720
      ship-zoom: 4
      logo-zoom: 2
      logo-at: [-60, -170]
      band: [100%, 12%]
      button: [56%, 13%]
      button-text: 52%
      torii-fov: 52
      forest-fov: 21
    tall:
      frame: 720x1280
      ship-zoom: 3
      logo-zoom: 1.75
      logo-at: [0, -30%]
      band: [130%, 12%]
      button: [80%, 12%]
      button-text: 70%
      torii-fov: 72
      forest-fov: 26

styles:
  shout: &shout
    size: 128
    width: 80%
    color: {from: '#ff5a36', to: '#fff3a0'}
    outline: 8
    outline-color: '#2a0a30'
    shadow: [0, 10]
    shadow-color: '#0009'
  cool: {<<: *shout, color: {from: '#38b8ff', to: white}, outline-color: '#10083a'}
  line: &line {size: 48, width: 84%, color: '#fff4dc', outline: 3, outline-color: '#1a1030', shadow: [0, 4], shadow-color: '#1a1030'}
  caption: {<<: *line, width: 80%, align: left}

shots:
  - name: take-off
    duration: 8b
    transition: {kind: fade, duration: 2b}
    layers:
      - {input: sky.png}
      - {input: clouds.png, effect: scroll, speed: 16px/s}
      - {input: peaks.png, effect: scroll, speed: {2b: 30px/s, 8b: 120px/s, ease: in}}
      - {input: hills.png, effect: scroll, speed: {2b: 60px/s, 8b: 360px/s, ease: in}}
      - <<: &ship {input: ship.png, cells: 8x5, cell: 0-23, sequence-fps: 16, fit: none, zoom: "${ship-zoom}"}
        offset: {0.5b: [-70%, 22%], 4b: [-14%, 2%], 6b: [-6%, -2%], 8b: [75%, -24%], ease: smooth}
        rotate: {0.5b: -14, 4.5b: -2, 6b: 0, 8b: -12, ease: smooth}
      - {input: trees.png, effect: scroll, speed: {2b: 120px/s, 8b: 1200px/s, ease: in}}
      - {text: "${tagline}", style: line, offset: [0, -33%], reveal: {1.5b: 0, 4b: 1}}

  - name: fight
    duration: 4b
    transition: {kind: wipe, direction: left, duration: 1b, softness: 0.2, align: center}
    effect: [{effect: shake, at: 2b}, {effect: flash, at: 2b, color: '#fffc'}, crt]
    layers:
      - {input: stars.png, effect: gradius, speed: {0b: 0.3, 4b: 0.05, ease: out}}
      - {<<: *ship, flip: across, zoom: 3, to: 2.3b, offset: {0b: [70%, 0], 1.8b: [26%, 14%], ease: out}}
      - <<: &bolt {fill: {from: '#40e0ff00', to: white, angle: 90}, size: [12%, 10], corner: 5, blend: add}
        from: 1.25b
        to: 2b
        offset: {1.25b: [-16%, 14%], 2b: [22%, 14%]}
      - {<<: *bolt, from: 1.5b, to: 2.25b, offset: {1.5b: [-16%, 15%], 2.25b: [22%, 15%]}}
      - {<<: *ship, offset: {0b: [-70%, 30%], 1.25b: [-28%, 14%], 3b: [-24%, 16%], 4.5b: [-8%, 24%], ease: smooth}}
      - {<<: *ship, cell: 24-39, play: once, from: 2b, zoom: 6, offset: [26%, 14%]}
      - {text: "${fight}", style: shout, from: 2b, offset: [0, -24%], zoom: {2b: 0.3, 2.5b: {value: 1, ease: back}}}

  - name: warp
    duration: 4b
    transition: {kind: mosaic, duration: 1b, align: center}
    layers:
      - layers:
          - {input: stars.png}
          - {input: bg.png, effect: xexex, diverge: true, xo: {0b: 0.3, 4b: 0.7, ease: in-out}}
        zoom: 1.3
        rotate: &tilt {0b: -8, 4b: 8, ease: in-out}
      - {text: "${warp}", style: cool, zoom: "= 1 + 0.12 * bass", rotate: *tilt}

  - name: survive
    duration: 4b
    transition: {kind: wave, duration: 1b, align: center}
    layers:
      - input: lava.png
        effect:
          - {effect: scroll, direction: up, speed: 60px/s, edge: mirror}
          - {effect: darius, waves: 2, depth: {0b: 0.01, 4b: 0.06}, edge: mirror}
      - {fill: {from: '#0000', to: '#100008d0', radial: true}}
      - {text: "${survive}", style: shout, effect: darius, edge: transparent, speed: 1, depth: 0.012}

  - name: torii
    duration: 8b
    transition: {kind: dissolve, duration: 2b, align: after}
    layers:
      - {input: torii.yaml, effect: mirage, skip: 3s, fov: "${torii-fov}"}
      - layers:
          - &band {fill: {from: '#0c0820e0', to: '#0c082000', angle: 90}, size: "${band}", anchor: left}
          - {text: "${torii}", style: caption, anchor: left, offset: [4%, 0]}
        offset: {2b: [-130%, 36%], 3b: [0, 36%], ease: out}

  - name: forest
    duration: 6b
    transition: {kind: fade, duration: 2b, align: center}
    layers:
      - {input: forest.yaml, effect: mirage, skip: 5.5s, fov: "${forest-fov}"}
      - layers: [*band, {text: "${forest}", style: caption, anchor: left, offset: [4%, 0]}]
        offset: {1b: [-130%, 36%], 2b: [0, 36%], ease: out}

  - name: end-card
    duration: 10b
    transition: {kind: dissolve, duration: 2b, color: '#a0fff0', align: center}
    layers:
      - {input: sky.png}
      - {input: peaks.png, effect: scroll, speed: {0b: 60px/s, 8b: 0, ease: out}}
      - {input: hills.png, effect: scroll, speed: {0b: 150px/s, 8b: 0, ease: out}}
      - {<<: *ship, offset: {0b: [-70%, 16%], 4b: [-18%, 4%], 10b: [-14%, 2%], ease: out}}
      - {input: trees.png, effect: scroll, speed: {0b: 400px/s, 8b: 0, ease: out}}
      - input: "${logo}"
        fit: none
        zoom: "${logo-zoom}"
        offset: "${logo-at}"
        from: 1b
        opacity: {1b: 0, 2.5b: 1}
        effect: darius
        speed: 1.5
        edge: transparent
        depth: {1b: 0.06, 4.5b: 0, ease: out}
      - layers:
          - {fill: {from: '#b0203c', to: '#ff6a3c'}, size: "${button}", corner: 20}
          - {text: "${wishlist}", style: {size: 48, width: "${button-text}", height: 11%, shadow: [0, 4], shadow-color: '#50102c'}}
        from: 4b
        offset: {4b: [0, 60%], 5b: {value: [0, 34%], ease: back}}

  - name: fade-out
    duration: 2b
    transition: {kind: fade, duration: 2b, align: after}
