"""The bytes of a reply to its text."""

import gzip
import io
import zlib

import webencodings

from pipeline import limits
from pipeline.collect.faults import Fault
from pipeline.read.formats.html import in_utf8

GZIP_MAGIC = b"\x1f\x8b"
TOO_LARGE = f"it is larger than the limit of {limits.BODY_BYTES // limits.MIB} MiB"


def unpacked(body: bytes, content_encoding: str, path: str) -> bytes:
    encoding = content_encoding.strip().lower()
    if encoding not in ("identity", "", "gzip", "x-gzip", "deflate"):
        raise Fault("it came in a content encoding that was not asked for")
    if encoding not in ("identity", ""):
        body = _inflate(body)
    return _inflate(body) if body.startswith(GZIP_MAGIC) and path.endswith(".gz") else body


def _inflate(data: bytes) -> bytes:
    try:
        body = _gunzip(data) if data.startswith(GZIP_MAGIC) else _unzlib(data)
    except EOFError as error:
        raise Fault("its body was cut short", passing=True) from error
    except (zlib.error, gzip.BadGzipFile) as error:
        raise Fault("its compressed body is damaged", passing=True) from error
    if len(body) > limits.BODY_BYTES:
        raise Fault(TOO_LARGE)
    return body


def _gunzip(data: bytes) -> bytes:
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as members:
        return members.read(limits.BODY_BYTES + 1)


def _unzlib(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    body = inflater.decompress(data, limits.BODY_BYTES + 1)
    if not inflater.eof and len(body) <= limits.BODY_BYTES:
        raise EOFError
    return body


def decoded(body: bytes, charset: str | None, is_html: bool) -> str:
    """A body as text, in the charset that is declared for it. Raises Fault if it cannot be read so.

    Labels mean what they do to browsers: ISO-8859-1 is windows-1252, and "base64" is no label at all.
    """
    declared = webencodings.lookup(charset or "")
    text: str
    try:
        text, used = webencodings.decode(in_utf8(body) if is_html and not declared else body, declared or "utf-8")
    except UnicodeError as error:
        raise Fault("it cannot be read in the charset that it declares") from error
    if used.name == "replacement" or (used.name.startswith("utf-16") and body and b"\0" not in body):
        raise Fault(f"it cannot be read in the charset that its server declares, {charset}")
    return text
