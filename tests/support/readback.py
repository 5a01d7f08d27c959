"""Prints an expression of a file's text as a Tcl value. cli.tcl gives the expressions."""

import csv
import io
import json
import os
import re
import sys
import xml.etree.ElementTree as xml
from html.parser import HTMLParser


def word(value):
    escaped = (c if c.isalnum() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}" for c in tcl(value))
    return "".join(escaped) or "{}"


def tcl(value):
    if isinstance(value, dict):
        value = [part for pair in value.items() for part in pair]
    if isinstance(value, (list, tuple)):
        return " ".join(word(element) for element in value)
    return value if isinstance(value, str) else json.dumps(value)


def html(text):
    """Returns the start tags with their attributes, and the text between the tags."""
    tags, pieces = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append([tag, dict(attributes)])
    parser.handle_data = pieces.append
    parser.feed(text)
    return [tags, pieces]


def on_terminal(words, cue=""):
    """Types the first word at the command that the others make up, once that has shown the cue.
    Returns all that the command shows."""
    child, terminal = os.forkpty()
    if child == 0:
        os.execvp(words[1], words[1:])
    shown = b""
    try:
        while cue.encode() not in shown and (piece := os.read(terminal, 65536)):
            shown += piece
        os.write(terminal, words[0].encode())
        while piece := os.read(terminal, 65536):
            shown += piece
    except OSError:  # Linux's way to say that the other end is closed
        pass
    os.waitpid(child, 0)
    return re.sub(r"\r+\n", "\n", shown.decode())


with open(sys.argv[2], encoding="utf-8", newline="") as file:
    names = {"csv": csv, "io": io, "json": json, "xml": xml, "html": html}
    result = eval(sys.argv[1], {**names, "on_terminal": on_terminal, "text": file.read()})
sys.stdout.buffer.write(tcl(result).encode())
