"""The programs that are known to serve as a proofreader with their tools turned off."""

import shutil

from pipeline.errors import DocfreshError

RECIPES = {
    "llm": ["llm", "-n", "--no-stream"],
    "claude": [
        *("claude", "-p", "--safe-mode", "--tools", ""),
        *("--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    ],
}


def recipe_for(name: str) -> list[str]:
    if name not in RECIPES:
        raise DocfreshError(
            f'There is no recipe for "{name}". Choose {" or ".join(RECIPES)}, or see docs/proofreader.md.'
        )
    return RECIPES[name]


def advice(chosen: str | None) -> list[str]:
    """What `init` says of the recipe that it wrote or, if it wrote none, of those that could be used here."""
    if chosen:
        missing = [f"{chosen} is not on PATH yet."] * (not shutil.which(chosen))
        sent = f"Each check will send your rows and their sources to {chosen}."
        return [*missing, f"{sent} Run `docfresh proofread --try`. If its model is good enough, set `clears: true`."]
    found = [f"`docfresh init --proofreader {name}`" for name in RECIPES if shutil.which(name)]
    return [f"To have a language model read each night's changes for you, run {' or '.join(found)}."] * bool(found)
