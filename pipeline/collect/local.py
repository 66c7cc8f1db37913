"""A local file that config.yaml names, as a snapshot."""

import os
from pathlib import Path, PurePosixPath

from pipeline import limits
from pipeline.collect.fetcher import LINE_END
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.sheet import LocalFile
from pipeline.model.source import Format, Gone, Got, Reading, Snapshot, Unreadable
from pipeline.read.formats.html import lay_out
from pipeline.secrets import Secrets
from pipeline.workspace.matches import SOURCE_ENDINGS, files_matching, is_many, path_in, refusal


def read_local(root: Path, source: LocalFile, secrets: Secrets) -> Reading:
    """The reading of a local file, folder or glob.

    Several files, such as a changelog with one for each release, make one text, with each under its name.
    """
    is_a_pattern = is_many(root, source)
    files = files_matching(root, source, SOURCE_ENDINGS) if is_a_pattern else [source]
    if not files:
        return Gone("no file matches it")
    texts, size = [], 0
    for file in files:
        if not isinstance(text := _text(root, file), str):
            return text
        texts.append(f"# {PurePosixPath(file).stem}\n\n{text}" if is_a_pattern else text)
        if (size := size + len(text)) > limits.BODY_BYTES:
            return Unreadable(f"its files are larger than the limit of {limits.BODY_BYTES // limits.MIB} MiB")
    text = secrets.scrub("\n\n".join(texts))
    is_html = source.lower().endswith((".html", ".htm")) and not is_a_pattern
    return Got(Snapshot(Format.HTML, lay_out(text)) if is_html else Snapshot(Format.MARKDOWN, text), is_local=True)


def _text(root: Path, file: str) -> str | Gone | Unreadable:
    if why := refusal(root, file):
        return Unreadable(why)
    if not os.path.isfile(path := path_in(root, file)):  # noqa: PTH113 - Path raises for a name that is too long
        return Gone("there is no such file")
    try:
        text = read_text(path, file)
    except DocfreshError as error:
        return Unreadable(str(error).removeprefix(f"{file}: ").rstrip("."))
    return Unreadable("it is a binary file, not a page") if "\0" in text else LINE_END.sub("\n", text).lstrip("\ufeff")
