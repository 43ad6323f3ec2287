"""A small film with every kind of source, and seeded edits to it and to its files."""
import copy
import json
import os
import random
from pathlib import Path

import numpy as np
from harness import noise, save, save_picture, succeed

COLORS = ["red", "navy", "#20c080", "#ffffff80", "#0008", "transparent"]
WORDS = ["GO", "Go", "GO!", "A B", "42"]
FORMULAS = ["sin(time)", "progress", "bass", "level", "beat / 4"]
TRANSITIONS = ["cut", "fade", "wipe", "slide", "iris", "mosaic", "wave", "dissolve"]
PLAYBACK = {
    "skip": [0.1, 0.2],
    "rate": [0, 0.5, -1, 2],
    "play": ["once", "hold", "ping-pong"],
}
LAYER = {
    "crop": [[0, 0, 6, 6], [1, 2, "50%", "50%"]],
    "flip": ["across", "both"],
    "fit": ["none", "contain", "stretch"],
    "filter": ["nearest", "linear"],
    "edge": ["wrap", "mirror", "transparent"],
    "anchor": ["top-left", "bottom"],
    "tile": ["across", "both"],
    "offset": [[3, 1], ["10%", 0], {"0s": [0, 0], "1s": [9, 4]}],
    "blend": ["add", "multiply"],
    "from": [0.1, "3f", "0.5b"],
    "to": [0.4, "1b"],
}
SCENE = {
    "camera": ["orbit", "fixed", "approach"],
    "camera-time": [1, 2],
    "fov": [30, {"0s": 40, "1s": 70}, "= 50 + 20 * progress", "= 50 + 20 * bass"],
    "look": ["day", "plain"],
    "sky": [True, False],
}
STYLE = {
    "font": ["font.ttf", "font.bmf", "DejaVu Serif", {"input": "a.png", "cells": "8x12"}],
    "size": [8, 16, "40%"],
    "color": [*COLORS, {"0s": "red", "1s": "blue"}],
    "outline": [1, 2],
    "box": COLORS,
}
SOURCES = [
    ({"input": "a.png"}, {"input": ["b.png", "art.png"]}),
    ({"input": "art.png"}, {"input": ["a.png", "b.png"]}),
    ({"input": "a.png", "cells": "2x2"}, {"cell": ["1-3", 2], "sequence-fps": [3, 5], **PLAYBACK}),
    ({"input": "sheet.json"}, PLAYBACK),
    ({"input": "clip.y4m"}, PLAYBACK),
    ({"input": "frames/"}, {"sequence-fps": [3, 5], **PLAYBACK}),
    ({"input": "model.obj"}, {**SCENE, **PLAYBACK}),
    ({"input": "scene.yaml"}, {**SCENE, **PLAYBACK}),
    ({"film": "inner.yaml"}, {"set": [{"word": word} for word in WORDS], **PLAYBACK}),
    ({"text": "GO", "style": {}}, {"text": WORDS, "reveal": [0.5, {"0s": 0, "0.5s": 1}]}),
    ({"fill": "navy"}, {"fill": [*COLORS, {"from": "red", "to": "blue"}], "size": [[9, "50%"]]}),
    ({"layers": [{"input": "b.png"}, {"text": "42", "style": {}}]}, {}),
]
FILM = {
    "bpm": [100, 150],
    "duration": [0.8, 1, 1.5],
    "fps": [8, 12],
    "fit": ["contain", "stretch"],
    "filter": ["nearest", "linear"],
    "background": COLORS,
    "size": ["32x24", "40x24", "33x25"],
}
OPTIONS = {
    "--crf": [18, 30],
    "--preset": ["ultrafast"],
    "--pixel": [2, 3],
    "--background": ["red", "transparent"],
    "-r": [7, 15, 20],
    "--scale": [0.5, 2],
    "--start": [0.2, 0.25],
    "--loops": [2],
    "--shot": [1, 2],
    "--then": ["vignette", "grain", "grade:lut=look.cube"],
}
NEEDED = ("input", "text", "fill", "duration", "bpm", "size", "fps")
FONTS = ["DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono"]
BMFONT = 'info size=8\ncommon lineHeight=8 base=8\npage id=0 file="page.png"\n' + "".join(
    f"char id={code} x={code % 9} y={code % 5} width=6 height=7 xadvance=6\n"
    for code in range(32, 127)
)


def overwrite(name, data):
    """Keeps the file's time, and its size too if the data can be padded to that."""
    old = os.stat(name) if os.path.exists(name) else None
    save(name, data)
    if old:
        os.truncate(name, max(old.st_size, os.path.getsize(name)))
        os.utime(name, ns=(old.st_atime_ns, old.st_mtime_ns))


def picture_bytes(seed, colors=0, alpha=False):
    picture = noise(16, 12, colors, seed)
    picture[: 4 * alpha, :, 3] = 0
    save_picture("scratch.png", picture)
    return Path("scratch.png").read_bytes().ljust(1024, b"\0")


def wave_bytes(seed):
    level = np.repeat(np.random.default_rng(seed).random(20), 1200)
    samples = (20000 * level * np.sin(np.arange(24000) * 0.06)).astype(">i2")
    return b".snd" + np.array([24, 48000, 3, 8000, 1], ">u4").tobytes() + samples.tobytes()


def video_bytes(seed):
    frames = np.random.default_rng(seed).integers(16, 235, (6, 16 * 12 * 3), np.uint8)
    return b"YUV4MPEG2 W16 H12 F10:1 C444\n" + b"".join(b"FRAME\n" + f.tobytes() for f in frames)


def font_bytes(seed):
    return Path(succeed(f"fc-match -f '%{{file}}' '{FONTS[seed % len(FONTS)]}'")).read_bytes()


# Each file's contents, for a seed.
FILES = {
    **dict.fromkeys(["a.png", "sheet.png", "texture.png"], picture_bytes),
    **dict.fromkeys(["frames/f1.png", "frames/f2.png"], picture_bytes),
    **dict.fromkeys(["b.png", "page.png"], lambda seed: picture_bytes(seed, alpha=True)),
    "art.png": lambda seed: picture_bytes(seed, 5),
    "colors.png": lambda seed: picture_bytes(seed, 4),
    "clip.y4m": video_bytes,
    "music.au": wave_bytes,
    "font.ttf": font_bytes,
    "look.cube": lambda seed: "LUT_3D_SIZE 2\n"
    + "".join(f"0.{(seed + i) % 10} 0.{i} 0.{seed * i % 10}\n" for i in range(8)),
    "model.obj": lambda seed: f"mtllib model.mtl\nusemtl m\nv 0 0 0\nv 9 0 0\nv {seed % 10} 9 3\n"
    "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 3/3 2/2 1/1\n",
    "model.mtl": lambda seed: f"newmtl m\nKd 1 0.{seed % 10} 1\nmap_Kd texture.png\n",
    "scene.yaml": lambda seed: f"camera: orbit\ncamera-time: {1 + seed % 9}b\n"
    "objects: [{model: model.obj}]\n",
    "sheet.json": lambda seed: json.dumps(
        {"frames": [{"frame": {"x": x, "y": seed % 4, "w": 8, "h": 8}} for x in (0, 8)], "meta": {}}
    ),
    "inner.yaml": lambda seed: "size: 32x24\nvars: {word: GO}\nshots:\n"
    f"- {{duration: 0.{2 + seed % 7}, layers: [{{input: a.png, effect: darius}}]}}\n"
    "- {duration: 0.3, transition: {kind: fade, duration: 0.1}, layers: [{text: '${word}'}]}\n",
}


class RandomFilm:
    """It lies in the current folder as film.json, and `options` go with it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        listed = json.loads(succeed("rasterfx list --json"))["effects"]
        self.effects = {effect["name"]: effect["options"] for effect in listed}
        os.makedirs("frames", exist_ok=True)
        for number, (name, contents) in enumerate(FILES.items()):
            save(name, contents(number))
        save("font.bmf", BMFONT)
        self.restart()

    def restart(self):
        self.options = {}
        shots = [{"duration": 0.6, "layers": [self.layer(), self.layer()]} for _ in range(3)]
        self.film = {"size": "32x24", "fps": 10, "bpm": 120, "audio": "music.au", "shots": shots}
        if self.random.random() < 0.25:
            # Here each layer's speed depends on the others, and on the length.
            self.film.update(shots=[{"layers": shots[0]["layers"]}], duration=1, seamless=True)
        self.save()

    def save(self):
        save("film.json", self.film)

    def arguments(self, lossy):
        given = {k: v for k, v in self.options.items() if lossy or k not in ("--crf", "--preset")}
        return [str(word) for pair in given.items() for word in pair]

    def layer(self):
        layer = copy.deepcopy(self.random.choice(SOURCES)[0])
        if self.random.random() < 0.5:
            self.edit_effect(layer)
        return layer

    def change(self, mapping, choices):
        """Sets one key, or takes it away."""
        key = self.random.choice(list(choices))
        if key in mapping and key not in NEEDED and self.random.random() < 0.3:
            del mapping[key]
        else:
            mapping[key] = copy.deepcopy(self.random.choice(choices[key]))

    def numbers(self, usual):
        """A constant, keyframes and a formula near that value."""
        near = round(usual * self.random.uniform(0.3, 1), 3)
        keys = {"0s": near, self.random.choice(["0.3s", "1b"]): usual}
        return [near, keys, f"= {near} * (0.6 + 0.1 * {self.random.choice(FORMULAS)})"]

    def values(self, option):
        kind, usual = option["type"], option["default"]
        if kind in ("number", "speed"):
            return self.numbers(float(usual or 0.5) or 0.5 if "/" not in str(usual) else 0.1)
        return (
            option.get("choices")
            or {
                "integer": [2, 5],
                "flag": [True],
                "color": [*COLORS, {"0s": "red", "1s": "blue"}],
                "length": self.numbers(3),
                "offset": [[1, 2], [-2, 0]],
                "range": [[0, 1], [0.2, 0.8]],
                "list": [[0.3, 0.6]],
                "time": [0.1, 0.3],
                "times": [0.1, [0, "1b"]],
                "path": ["look.cube"],
                "palette": ["colors.png", ["red", "navy", "white"]],
                "formula": ["u + 0.2 * sin(2 * pi * t)", "v * v", "u + t"],
            }[kind]
        )

    def edit_effect(self, owner):
        chain = owner.setdefault("effect", [])
        roll = self.random.random()
        if not chain or roll < 0.2:
            chain.append({"effect": self.random.choice(list(self.effects))})
        elif roll < 0.3:
            chain.pop(0)
        effect = self.random.choice(chain) if chain else owner.pop("effect")
        if effect and self.effects[effect["effect"]]:
            self.change(effect, {o["name"]: self.values(o) for o in self.effects[effect["effect"]]})

    def edit_layer(self, layers):
        layer = self.random.choice(layers)
        own = [
            choices
            for source, choices in SOURCES
            if choices and source.keys() <= layer.keys()
            if source.get("input") in (layer.get("input"), None)
        ]
        roll = self.random.random()
        if "layers" in layer and roll < 0.5:
            self.edit_layers(layer["layers"])
        elif "style" in layer and roll < 0.3:
            self.change(layer["style"], STYLE)
        elif own and roll < 0.5:
            self.change(layer, own[-1])
        elif roll < 0.75:
            self.edit_effect(layer)
        else:
            moving = {key: self.numbers(top) for key, top in [("zoom", 2), ("rotate", 40)]}
            masks = [{"input": "b.png"}, {"text": "GO"}]
            self.change(layer, {**LAYER, **moving, "opacity": self.numbers(1), "mask": masks})

    def edit_layers(self, layers):
        roll = self.random.random()
        if not layers or roll < 0.1:
            layers.insert(self.random.randint(0, len(layers)), self.layer())
        elif roll < 0.2:
            layers.pop(self.random.randrange(len(layers)))
        elif roll < 0.25:
            layers.reverse()
        else:
            self.edit_layer(layers)

    def edit_shot(self, shot):
        transitions = [
            {"kind": kind, "duration": self.random.choice([0.1, 0.2]), "align": align}
            for kind in TRANSITIONS[1:]
            for align in ("before", "center")
        ]
        transitions += ["cut", {"kind": "iris", "duration": 0.2, "color": "red"}]
        lengths = [0.5, 0.65, 0.8, "2b"]
        others = {"background": COLORS, "zoom": self.numbers(2)}
        self.change(shot, {"duration": lengths, "transition": transitions, **others})

    def edit(self):
        """Makes one edit, which the command may well refuse. Gives a function that undoes it."""
        before = copy.deepcopy((self.film, self.options))
        shot = self.random.choice(self.film["shots"])
        roll = self.random.random()
        if roll < 0.2:
            for name in self.random.sample(list(FILES), 3):
                overwrite(name, FILES[name](self.random.randrange(1000)))
        elif roll < 0.3:
            self.change(self.options, OPTIONS)
        elif roll < 0.37:
            self.change(self.film, FILM)
        elif roll < 0.5:
            self.edit_shot(shot)
        elif roll < 0.57:
            self.edit_effect(self.random.choice([shot, shot, self.film]))
        else:
            self.edit_layers(shot["layers"])
        self.save()

        def undo():
            self.film, self.options = before
            self.save()

        return undo
