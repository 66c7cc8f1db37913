import os

from tests.support.site import reply


def test_the_worst_of_all_sheets_come_first_and_the_rest_go_to_the_summary(space, tmp_path):
    space.site.pages |= {"/gone.md": reply(404), "/many.md": "".join(f"- `--f{n}`: Does it.\n" for n in range(12))}
    space.write_sheet([f"--nope-{n} :: @all <b>" for n in range(13)], id="a")
    space.write_sheet([f"--f{n} :: Does it." for n in range(12)], ["/many.md", "/gone.md"], id="b")
    space.write_sheet(id="z")
    space.sheet_path.unlink()
    space.night()
    space.site.pages["/many.md"] = space.site.pages["/many.md"].replace("Does it.", "Does it. Deprecated.")
    space.change("20m", "30m")
    summary = space.write("summary.md", "Earlier.\n")

    def commands(**env):
        inherited = {name: value for name, value in os.environ.items() if name != "GITHUB_STEP_SUMMARY"}
        printed = space.run("check", "--annotate", env=inherited | env).stdout
        return [line for line in printed.split("\n") if line.startswith("::")]

    every, shown = commands(), commands(GITHUB_STEP_SUMMARY=str(summary))
    assert shown[0].startswith("::error file=data/z.json,title=docfresh default ")
    assert [line.split()[0] for line in shown] == ["::error"] * 10 + ["::warning"] * 10
    text = summary.read_text()
    assert text.startswith("Earlier.\n") and text.count("\n- `data/") == len(every) - 20 > 0
    assert commands(GITHUB_STEP_SUMMARY=str(tmp_path)) == every
