# Every key of a film, a shot, a transition, a 2D layer and a track that 0.1 documented.
size: 48x28
fps: 10
background: '#102'
pixel: 1
crf: 22
fit: cover
filter: auto
vars: {logo: logo.png, unused: "$${literal}"}
audio:
  - {input: tone.wav, loop: true, gain: -6dB, fade-in: 250ms, fade-out: 1s}
  - {input: tone.wav, offset: 0.5, to: "0:01", skip: 0.01, loop: true, gain: {0.5s: 0, 1s: 0.4}}
shots:
  - duration: 1s
    transition: fade
    layers:
      - dusk.png
      - {input: logo.png, effect: scroll, speed: 120px/s, tile: across, fit: none, anchor: bottom}
  - duration: 1s
    transition: {kind: wipe, duration: 0.3s, direction: left, softness: 0.2}
    background: {0s: navy, 1s: '#f80'}
    layers:
      - input: dusk.png
        opacity: 0.8
        effect:
          - {effect: scroll, direction: up, speed: {0s: 0, 1s: 2, ease: in}, edge: mirror}
          - {effect: darius, depth: {0s: 0, 1s: 0.1, ease: in-out}}
      - input: "${logo}"
        fit: none
        zoom: {0s: 1, 0.5s: 2, 1s: 1.5, ease: smooth}
        offset: {0s: [-8, 0], 1s: [8, -3], ease: out}
        blend: screen
        from: 0.2s
        to: 0.9s
  - duration: 1s
    transition: {kind: wave, duration: 0.3s, depth: 0.1, waves: 2}
    layers:
      - {input: clip.mkv, skip: 0.1s, gain: 0.5, fit: stretch, filter: linear}
      - {input: logo.png, fit: contain, blend: add, opacity: {0s: 0, 0.5s: 1, ease: hold}}
  - duration: 1s
    transition: {kind: dissolve, duration: 0.3s, color: '#a0fff0'}
    layers:
      - {input: frames/f%04d.png, sequence-fps: 5, filter: nearest}
      - {input: dusk.png, effect: water, color: {0s: '#2040804d', 1s: teal, ease: linear}, blend: multiply}
  - duration: 0.5s
    transition: cut
    layers:
      - {input: dusk.png, effect: xexex, diverge: true, filter: area, edge: [wrap, mirror]}
  - duration: 0.4s
    transition: {kind: fade, color: white, duration: 0.4s}
