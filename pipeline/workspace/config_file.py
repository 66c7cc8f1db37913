"""Loading config.yaml."""

from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from pipeline.errors import DocfreshError, NotOurs
from pipeline.files import read_text
from pipeline.model import problems
from pipeline.model.config import Capture, Config, Fetch, ManPage, PageRule, Pin, Proofreader, Tool

# The model that a key lies in, by the first step of its path and by the third
NESTED: dict[str | int, type[BaseModel]] = {
    "fetch": Fetch,
    "proofreader": Proofreader,
    "sheets": Tool,
    "help": Capture,
    "pins": Pin,
}


class _AsWritten(SafeConstructor):
    """Leaves scalars as text for the models to convert, so that `1.10` and `true` can be arguments."""

    def construct_scalar(self, node: ScalarNode) -> str:
        """A scalar's text. Refuses a NUL or half of a surrogate pair, which no file name or command may hold."""
        text = str(super().construct_scalar(node))
        with suppress(UnicodeError):
            if "\0" not in text:
                return text.encode("utf-16", "surrogatepass").decode("utf-16")
        raise ConstructorError(None, None, "an escape stands for no character of text", node.start_mark)


for _tag in ("int", "float", "bool", "timestamp", "value", "merge"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_tag}", _AsWritten.construct_scalar)


class ConfigFile:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """Parse the file at `path`, or else `text`, which is what the file is about to hold."""
        if text is None and not path.exists():
            raise DocfreshError(f"{path}: no such file. Run `docfresh init`, or name another with --config.")
        self.label = str(path)
        self._text = (text or read_text(path, self.label)).expandtabs(2)  # YAML forbids tabs; editors insert them
        try:
            self.data: object = self._yaml().load(self._text)
        except RecursionError as error:
            raise DocfreshError(f"{self.label}: it nests too deeply.") from error
        except (TypeError, ValueError, AssertionError, OverflowError) as error:  # such as a list for a key
            cause = "it holds a key, a tag or an escape that is none"
            raise DocfreshError(f"{self.label}: not valid YAML: {cause}.") from error
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            cause = str(getattr(error, "problem", None) or "it holds a control character").partition(" with value")[0]
            raise DocfreshError(
                f"{self.label}{f':{mark.line + 1}' if mark else ''}: not valid YAML: {cause}."
            ) from error

    @staticmethod
    def _yaml() -> YAML:
        yaml = YAML(typ="safe", pure=True)
        yaml.Constructor = _AsWritten
        yaml.composer.warn_double_anchors = False
        return yaml

    def config(self) -> Config:
        keys = list(map(str, self.data)) if isinstance(self.data, dict) else []
        if keys and not any(get_close_matches(key, Config.model_fields) for key in keys):
            raise NotOurs(self.label)
        try:
            return Config.model_validate(self.data)
        except ValidationError as error:
            raise DocfreshError(problems.joined([self._explain(e) for e in error.errors()])) from error

    def place(self, path: problems.Path) -> str:
        node, line = self._yaml().compose(self._text), 0
        for step in path:
            if isinstance(node, MappingNode):
                key, node = next((pair for pair in node.value if pair[0].value == step), (node, None))
                line = key.start_mark.line
            elif isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
        return f"{self.label}:{line + 1}"

    def _explain(self, error: ErrorDetails) -> str:
        path = problems.path_of(error)
        if error["type"] != "extra_forbidden":
            is_command = "[command]" in error["loc"] or path[-1:] in (["version"], ["update"])
            example = ", such as [tool, --help]" if is_command and error["type"] == "list_type" else ""
            return f"{self.place(path)}: {problems.dotted(path) or 'the file'} {problems.cause_of(error)}{example}."
        model = Config if len(path) == 1 else NESTED.get(path[0] if len(path) < 4 else path[2], Tool)
        model = PageRule if path[:2] == ["fetch", "pages"] else ManPage if "[man]" in error["loc"] else model
        keys = [*model.model_fields, *(ManPage.model_fields if model is Capture else ())]
        nearest = get_close_matches(str(path[-1]), keys, 1, cutoff=0)[0]
        return f'{self.place(path)}: unknown key "{problems.dotted(path)}". Did you mean "{nearest}"?'
