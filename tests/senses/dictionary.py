"""A dictionary of one word in WordNet's file format, zipped as NLTK has it."""

from zipfile import ZipFile

FEELING, DEVICE, VERB = "zorp%1:12:00::", "zorp%1:06:00::", "zorp%2:37:00::"


def write_wordnet(folder):
    """Returns the zip, which lies where NLTK_DATA=folder finds it."""
    nouns = [
        "00000000 12 n 01 unease 0 000 | a troubled state  \n",
        '00000100 12 n 02 zorp 0 cold_dread 0 001 @ 00000000 n 0000 | sudden worry; "her zorp grew"  \n',
        "00000200 06 n 01 zorp 0 000 | a bell on a gate  \n",
    ]
    files = {
        "index.sense": f"{DEVICE} 00000200 2 0\n{FEELING} 00000100 1 0\n{VERB} 00000000 1 0\n",
        "data.noun": "".join(line[:-1].ljust(99) + "\n" for line in nouns),
        "data.verb": "00000000 37 v 01 zorp 0 000 00 | to startle  \n",
        "data.adj": "",
        "data.adv": "",
    }
    (folder / "corpora").mkdir(parents=True)
    with ZipFile(path := folder / "corpora" / "wordnet.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"wordnet/{name}", content)
    return path
