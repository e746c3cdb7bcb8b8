"""Writing a zip as a stream, for the formats that have several files to a document."""

import io
from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


class _Pipe(io.BytesIO):
    """zipfile goes back to patch headers wherever it can seek, and those bytes have been sent by then."""

    def seek(self, *_: int) -> int:  # type: ignore[override]
        raise OSError

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        data = self.getvalue()
        super().seek(0)
        self.truncate()
        return data


def zipped(members: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip of (path, content) pairs. It holds no dates, so the same members give the same bytes."""
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for path, content in members:
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
            yield pipe.drain()
    yield pipe.drain()
