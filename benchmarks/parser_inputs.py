"""The inputs of fuzz_parsers.py: how one is written down, where the first come from, and how they are varied.

An input is a target's name, then for each file a line `==> NAME <==` and its content. Several files make a zip.
`«TEXT×N»` stands for N copies of TEXT, so that a short input can find what is slow or too long.
"""

import io
import json
import os
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

Files = list[tuple[str, bytes]]

MAX_SAMPLE, MAX_EXPANDED = 12_000, 300_000
HEADER = re.compile(rb"\n==> ([^\n]*) <==\n")
REPEAT = re.compile("«(.{1,40}?)×([0-9]{1,5})»".encode(), re.DOTALL)
TOKEN = re.compile(rb'"[^"\n<>]*"|(?<=>)[^<>]+(?=<)|-?\d+|[\w%.:-]+')
PIECE = re.compile(rb"<[^<>]*>|[^\n<]+\n?|\n")
KINDS = ("gate", "jsonl", "mpqa", "senses", "table", "text", "tools", "uima", "failures")
SAMPLE_TESTS = [
    *(f"corpora/test_import_{kind}.py" for kind in KINDS),
    *("corpora/test_brat.py", "corpora/test_xml_files.py", "senses/test_labelling.py"),
    *("lexicon/test_files.py", "lexicon/test_import_lexicon.py"),
]
WORDS = [
    *(
        "",
        " ",
        "\0",
        "\r",
        "\n",
        "\t",
        "\x1c",
        "\u2028",
        "\ufeff",
        "😀",
        "İ",
        "ß",
        "e\u0301",
        "²",
        "٣",
        "%",
        ",",
        ";",
        "/",
    ),
    *("0", "1", "-1", "7", "1.5", "1e999", "nan", "inf", "99999999999999999999", "«9×5000»", "«İ×99»", "«x×101»"),
    *(
        "«x×201»",
        "«x×401»",
        "«x×10001»",
        "&#0;",
        "&#xD800;",
        "&#99999999999;",
        "\\u0000",
        "\\ud800",
        "_x0000_",
        "_xD800_",
    ),
    *("gold", "Gold", "sentence", "sense", "subjectivity", "..", "true", "null"),
]
VALUES = [
    *WORDS,
    None,
    True,
    False,
    0,
    1,
    -1,
    7,
    1.5,
    1e308,
    2**63,
    2**64,
    [],
    {},
    [[]],
    [None],
    [{}],
    [0, 1],
    {"": {}},
]


def written(target: str, files: Files) -> bytes:
    return target.encode() + b"".join(b"\n==> %s <==\n%s" % (name.encode(), content) for name, content in files)


def parts(data: bytes) -> tuple[str, Files]:
    target, *rest = HEADER.split(data)
    names = [name.decode(errors="replace") for name in rest[::2]]
    return target.decode(errors="replace"), list(zip(names, rest[1::2], strict=True))


def upload(files: Files) -> tuple[str, bytes]:
    """The one file that a user would send."""
    files = [(_expanded(name.encode()).decode(errors="replace"), _expanded(content)) for name, content in files]
    if len(files) == 1:
        return Path(files[0][0].replace("\0", "")).name[-255:] or "file", files[0][1]  # as Django names an upload
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in {ZipInfo(name[:2000]).filename: content for name, content in files}.items():
            archive.writestr(ZipInfo(name), content)
    return "book.xlsx" if "xl/workbook.xml" in dict(files) else "files.zip", packed.getvalue()


def _expanded(content: bytes) -> bytes:
    return REPEAT.sub(lambda found: (found[1] * int(found[2]))[:MAX_EXPANDED], content, count=3)


def samples() -> Iterator[tuple[Path, Files]]:
    """The small files, folders and zips that the readers' own tests write."""
    tests, environment = Path(__file__).parents[1] / "tests", os.environ | {"SUBJSITE_TEST_DATA": ""}
    with TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-m",
            "not long",
            "--ds=tests.settings",
            f"--basetemp={folder}",
        ]
        subprocess.run([*command, *(tests / name for name in SAMPLE_TESTS)], env=environment, check=False)
        for path in sorted({*Path(folder).glob("*[0-9]"), *Path(folder).glob("*[0-9]/*")}):
            if (files := _files_of(path)) and sum(len(name) + len(content) for name, content in files) < MAX_SAMPLE:
                yield path, files


def _files_of(path: Path) -> Files:
    found = [file for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()]
    if sum(file.stat().st_size for file in found) > MAX_SAMPLE or not all(str(file).isprintable() for file in found):
        return []
    if path.is_dir():
        return [(str(file.relative_to(path)), file.read_bytes()) for file in found]
    with suppress(BadZipFile, OSError, RuntimeError, ValueError), ZipFile(path) as archive:
        return [(name, archive.read(name)) for name in archive.namelist() if "theme" not in name]
    return [(file.name, file.read_bytes()) for file in found]


def varied(data: bytes, seed: int, vary_bytes: Callable[[bytes], bytes]) -> bytes:
    """Most changes keep a file well formed, since its syntax is checked by a library and its meaning by us."""
    (target, files), chance = parts(data), random.Random(seed)
    files = files or [("file", b"")]
    for _ in range(chance.choice([1, 1, 2, 3])):
        name, content = files[index := chance.randrange(len(files))]
        luck = chance.random()
        if luck < 0.04:
            files[index] = _token(name.encode(), chance).decode(errors="replace").replace("\n", ""), content
        elif luck < 0.06 and len(files) > 1:
            del files[index]
        elif luck < 0.2 or target == "zip":
            files[index] = name, vary_bytes(content)
        else:
            change = chance.choice([_json, _json, _token] if ".json" in name else [_token, _token, _piece])
            files[index] = name, _repeated(content, chance) if luck < 0.22 else change(content, chance)
    return written(target, files)


def _token(content: bytes, chance: random.Random) -> bytes:
    if not (tokens := list(TOKEN.finditer(content))):
        return content + chance.choice(WORDS).encode()
    old = chance.choice(tokens)
    bare, word = old[0].strip(b'"'), chance.choice(WORDS).encode()
    new = chance.choice([word, word, bare + word, word + bare, chance.choice(tokens)[0].strip(b'"')])
    new = b'"%s"' % new if old[0].startswith(b'"') else new
    if chance.random() < 0.15:  # an id, with all that refers to it
        return content.replace(old[0], new, 10)
    return content[: old.start()] + new + content[old.end() :]


def _piece(content: bytes, chance: random.Random) -> bytes:
    """Drop, copy or move a line or a tag, or drop an attribute."""
    pieces = PIECE.findall(content) or [b""]
    piece = pieces.pop(index := chance.randrange(len(pieces)))
    if attributes := re.findall(rb' [\w:]+="[^"]*"', piece):
        piece = chance.choice([piece, piece.replace(chance.choice(attributes), b"")])
    for place in chance.choice([[], [index], [index], [index, index], [chance.randint(0, len(pieces))]]):
        pieces.insert(place, piece)
    return b"".join(pieces)


def _repeated(content: bytes, chance: random.Random) -> bytes:
    start = chance.randint(0, len(content))
    end = start + chance.choice([1, 1, 2, 3, 8])
    return content[:start] + "«%s×30000»".encode() % content[start:end] + content[end:]


def _json(content: bytes, chance: random.Random) -> bytes:
    try:
        values = [json.loads(line) for line in content.splitlines()]
    except (ValueError, RecursionError):
        try:
            values = [json.loads(content)]
        except (ValueError, RecursionError):
            return _token(content, chance)
    places: list[tuple[Any, Any]] = [(values, index) for index in range(len(values))]
    for holder, key in places:  # it grows as it is walked
        inner = holder[key]
        places += [
            (inner, k) for k in (inner if type(inner) is dict else range(len(inner) if type(inner) is list else 0))
        ]
    if not 0 < len(places) < 500:
        return _token(content, chance)
    (holder, key), (other, other_key) = chance.choices(places, k=2)
    new = chance.choice([chance.choice(VALUES), chance.choice(VALUES), json.loads(json.dumps(other[other_key]))])
    luck = chance.random()
    if luck < 0.15:
        del holder[key]
    elif luck < 0.3 and type(holder) is list:
        holder.append(holder[key])
    elif luck < 0.3:
        holder[chance.choice([str(other_key), chance.choice(WORDS)])] = chance.choice([new, holder[key]])
    else:
        holder[key] = new
    return "\n".join(json.dumps(value, ensure_ascii=False) for value in values).encode(errors="backslashreplace")
