"""The names that the reader meets in training: the labelled families' and the classics'."""

from fontsearch.briefs.mentions import Name, NameTable, name_arrays
from fontsearch.tags import family_key
from fontsearch.words import Vectors
from indexes.labels.families import read_classics, read_family_labels


def known_names() -> tuple[list[str], NameTable]:
    classics = [name for classic in read_classics() for name in classic.names]
    families = [label for label in read_family_labels().values() if not label.name.endswith("BRK")]
    names = [Name(name, 0, 1) for name in classics]
    names += [Name(label.name, 0, 1) for label in families]
    table = NameTable(name_arrays(names, Vectors.open()).__getitem__)
    plain = [label.name for label in families if not label.name.startswith("Noto S")]
    firsts = sorted(
        {" ".join(name.split()[:end]) for name in plain for end in (1, 2) if " " in name}
    )
    parts = [word for word in firsts if table.look_up([family_key(word)])]
    return [name for name in classics * 2 + plain + parts if name.isascii()], table
