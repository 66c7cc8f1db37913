"""A pydantic error in a maintainer's words."""

from pydantic_core import ErrorDetails

Path = list[str | int]
SHOWN = 5  # problems for one file; after that the first ones are usually the cause
TAGS = ("[file]", "[command]", "[man]", "[key]")  # pydantic's steps into a branch of a union, or into a key itself
CAUSES = {
    "missing": "is missing",
    "string_type": "must be text, in quotes",
    "list_type": "must be a list",
    "tuple_type": "must be a list",
    "dict_type": "must be a mapping of keys to values",
    "model_type": "must be a mapping of keys to values",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "bool_type": "must be true or false",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
    "too_short": "must not be empty",
}


def path_of(error: ErrorDetails) -> Path:
    """The keys and indexes that lead to it in the file."""
    steps = list(error["loc"])
    last = [steps.pop()] if error["type"] == "extra_forbidden" else []  # the user's own key, however it looks
    return [*(step for step in steps if step not in TAGS), *last]


def dotted(path: Path) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def cause_of(error: ErrorDetails) -> str:
    """What is wrong with a value, as a phrase: "must be a list". It never repeats the value, which may be a secret."""
    if error["type"].startswith("date_"):
        return 'must be a date such as "2026-03-31"'
    if error["type"] == "string_pattern_mismatch":
        return "may hold only letters, digits, '.', '_' and '-'" if error["loc"] == ("id",) else "must not be empty"
    text = error["msg"].removeprefix("Value error, ").replace("Input should", "must").replace("String should", "must")
    return CAUSES.get(error["type"], text)


def joined(problems: list[str]) -> str:
    more = [f"... and {len(problems) - SHOWN} more."] if len(problems) > SHOWN else []
    return "\n".join([*problems[:SHOWN], *more])
