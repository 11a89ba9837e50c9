"""Pajek's .net format. networkx's parser would lose unlisted vertices and the list sections."""

import re

import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.networks.limits import check_size

_VERTEX = re.compile(r'(\d+)(?:\s+(?:"([^"]*)"|(\S+)))?')
_SECTIONS = ("network", "vertices", "arcs", "edges", "arcslist", "edgeslist", "matrix")

Link = tuple[int, int]


def read_pajek(text: str) -> Graph:
    n, section, row = 0, "", 0
    labels: dict[int, str] = {}
    arcs: list[Link] = []
    edges: list[Link] = []
    for number, line in enumerate(text.splitlines(), 1):
        words = line.split()
        if not words or words[0].startswith("%"):
            continue
        try:
            if words[0].startswith("*"):
                # A project file goes on with partitions, vectors or further networks.
                if (section := words[0][1:].lower()) not in _SECTIONS or (section == "vertices" and n):
                    break
                n, row = int(words[1]) if section == "vertices" else n, 0
                check_size(n)
            elif section == "vertices":
                labels.update([_vertex(line)])
            else:
                row += 1
                (edges if section.startswith("edges") else arcs).extend(_links(section, words, row))
        except InputError:
            raise
        except (ValueError, IndexError):
            raise InputError(f"Line {number:,} is not valid Pajek: “{line.strip()[:60]}”.") from None
    return _graph(n, labels, arcs, edges)


def _vertex(line: str) -> tuple[int, str]:
    found = _VERTEX.match(line.strip())
    if not found:
        raise ValueError(line)
    return int(found[1]), (found[2] or found[3] or "").strip() or found[1]


def _links(section: str, words: list[str], row: int) -> list[Link]:
    if section == "matrix":
        return [(row, column) for column, word in enumerate(words, 1) if float(word)]
    others = words[1:] if section.endswith("list") else [words[1]]
    return [(int(words[0]), int(other)) for other in others]


def _graph(n: int, labels: dict[int, str], arcs: list[Link], edges: list[Link]) -> Graph:
    # Among arcs, an edge stands for both directions.
    links = [*arcs, *edges, *((target, source) for source, target in edges if arcs)]
    table = pd.DataFrame(links, columns=["source", "target"])
    if not all(1 <= end <= n for link in links for end in link):
        raise InputError(f"The Pajek file's *Vertices line gives {n:,} vertices, but its links name others.")
    nodes = pd.DataFrame({"id": range(1, n + 1)})
    if labels:
        nodes["label"] = [labels.get(vertex, str(vertex)) for vertex in range(1, n + 1)]
    return Graph(table, nodes, directed=bool(arcs), numbered=True, notes=("Read as Pajek.",))
