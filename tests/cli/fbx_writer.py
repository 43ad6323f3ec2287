"""Writes a tree of nodes as FBX 7.4, in text or in binary."""
import base64
import struct
import zlib

import numpy as np

VERSION = 7400
END_OF_LIST = bytes(13)
ARRAY_CODES = {"float64": b"d", "float32": b"f", "int64": b"l", "int32": b"i"}


class Node:
    """Values are numbers, text, bytes, numpy arrays, or (class, name) for an object's name.
    An int takes 32 bits in binary, and an np.int64 takes 64."""

    def __init__(self, name, *items):
        self.name = name
        self.values = [item for item in items if not isinstance(item, Node)]
        self.children = [item for item in items if isinstance(item, Node)]


def text_value(value):
    if isinstance(value, np.ndarray):
        return f"*{value.size} {{\na: {','.join(map(str, value.flat))}\n}}"
    if isinstance(value, tuple):
        value = "::".join(value)
    if isinstance(value, bytes):
        value = base64.b64encode(value).decode()
    return f'"{value}"' if isinstance(value, str) else str(value)


def text_node(node):
    line = f"{node.name}: {', '.join(map(text_value, node.values))}"
    if node.children:
        line += " {\n" + "".join(map(text_node, node.children)) + "}"
    return line + "\n"


def as_text(nodes):
    return "; FBX 7.4.0 project file\n" + "".join(map(text_node, nodes))


def binary_value(value):
    if isinstance(value, np.ndarray):
        packed = zlib.compress(value.tobytes())
        return (
            ARRAY_CODES[value.dtype.name] + struct.pack("<3I", value.size, 1, len(packed)) + packed
        )
    if isinstance(value, tuple):
        value = "\0\1".join(reversed(value))
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
    if isinstance(value, bytes):
        return b"R" + struct.pack("<I", len(value)) + value
    code, layout = {np.int64: (b"L", "<q"), int: (b"I", "<i"), float: (b"D", "<d")}[type(value)]
    return code + struct.pack(layout, value)


def append_binary(data, nodes):
    for node in nodes:
        start = len(data)
        values = b"".join(map(binary_value, node.values))
        data += struct.pack("<3IB", 0, len(node.values), len(values), len(node.name))
        data += node.name.encode() + values
        if node.children:
            append_binary(data, node.children)
        # A node starts with the offset of its end.
        struct.pack_into("<I", data, start, len(data))
    data += END_OF_LIST


def as_binary(nodes):
    data = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", VERSION))
    append_binary(data, nodes)
    return bytes(data)
