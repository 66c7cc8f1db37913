"""The files in reports/. To add a format: a function, and a line here."""

from collections.abc import Callable, Mapping

from pipeline.model.report import Report
from pipeline.report import html, markdown

Renderer = Callable[[Report, Mapping[str, str]], str]  # the report, and each sheet's HTML


def as_json(report: Report) -> str:
    return report.model_dump_json(indent=1, ensure_ascii=True) + "\n"


FORMATS: dict[str, Renderer] = {
    "json": lambda report, _: as_json(report),
    "md": lambda report, _: markdown.render(report),
    "html": html.render,
}
