import gzip

import pytest

from pipeline.read.site_index import links_in
from tests.support.judging import kinds, verdicts
from tests.support.reviewing import take
from tests.support.site import reply
from tests.support.space import FLAGS

BEEP = "| `--beep` | | Sound the buzzer when a segment ends. |\n"


@pytest.fixture
def indexed(space):
    space.site.pages = {
        "/docs/flags.md": FLAGS,
        "/docs/glaze.md": "Glazes.",
        "/llms.txt": "- [A](/docs/flags.md)\n- [B](docs/glaze.md)\n",
    }
    space.write_sheet(sources=["/docs/flags.md"])
    space.configure(tool={"index": space.site.url("/llms.txt")})
    space.night()
    return space


def test_a_night_with_nothing_to_look_for_fetches_only_the_index(indexed, other_site):
    outside = f"- [x](/blog/x.md)\n- [y]({other_site.url('/docs/y.md')})\n- [z](/docs/%2e%2e/z.md)\n"
    indexed.site.pages["/llms.txt"] += "- [C](/docs/new.md)\n" + outside
    assert [(f.kind, f.subject) for f in indexed.night().findings] == [("new-page", indexed.site.url("/docs/new.md"))]
    assert {request.path for request in indexed.site.requests} == {
        "/robots.txt",
        "/llms.txt",
        "/docs/flags.md",
    }


def test_a_removed_subject_is_found_on_another_page_and_fix_cites_it(indexed):
    indexed.change(BEEP, "", "/docs/flags.md")
    indexed.site.pages["/docs/glaze.md"] = "- `--beep`: Sound the buzzer when a segment ends."
    [finding] = indexed.night().findings
    assert finding.hint == f"It is now documented at {indexed.site.url('/docs/glaze.md')}."
    with indexed.opened() as opened:
        take(opened, "fix", [finding])
        assert opened.report.to_review == []
    assert verdicts(indexed.night()) == ["fresh"] * 3


def test_a_gone_page_is_replaced_by_the_one_that_has_its_subjects(indexed):
    indexed.site.pages["/docs/glaze.md"] = indexed.site.pages.pop("/docs/flags.md")
    [finding] = indexed.night().findings
    assert indexed.run("fix", finding.id).returncode == indexed.run("verify", "kiln").returncode == 0
    assert indexed.sheet["sections"][0]["sources"] == [indexed.site.url("/docs/glaze.md")]
    assert indexed.night().findings == []


def test_the_search_keeps_to_the_page_limit(indexed):
    indexed.site.pages["/llms.txt"] += "".join(f"- [n](/docs/{n}.md)\n" for n in range(20))
    indexed.change(BEEP, "", "/docs/flags.md")
    indexed.configure(fetch={"index_pages": 5})
    indexed.site.requests.clear()
    assert kinds(indexed.night()) == ["removed"] and len(indexed.site.requests) == 3 + 5


def test_a_sitemap_index_with_gzip(space):
    site = space.site
    site.pages["/sitemap.xml"] = f"<sitemapindex><sitemap><loc>{site.url('/a.xml.gz')}</loc></sitemap></sitemapindex>"
    space.configure(tool={"index": site.url("/sitemap.xml")})
    for paths in (["/flags.md"], ["/flags.md", "/b?x=1&amp;y=2"]):
        listing = "".join(f"<url><loc>\n{site.url(path)}\n</loc></url>" for path in paths)
        site.pages["/a.xml.gz"] = reply(200, gzip.compress(f"<urlset>{listing}</urlset>".encode()))
        report = space.night()
    assert [finding.subject for finding in report.findings] == [site.url("/b?x=1&y=2")]


@pytest.mark.parametrize("page", [reply(500), reply(404), "<html>Shell</html>"])
def test_a_failing_index_or_changelog_changes_no_verdict_or_exit_code(indexed, page):
    indexed.site.pages["/llms.txt"] = page
    indexed.configure(tool={"changelog": indexed.site.url("/no-log.md")})
    report = indexed.check()
    assert (report.exit_code, verdicts(report.sheets[0])) == (0, ["fresh"] * 3)
    assert [aid.status for aid in report.sheets[0].aids] == ["unreadable", "gone"]


def test_an_installed_version_that_trails_the_changelog(space):
    space.site.pages["/log.md"] = "## 1.10.0\n\n- Faster.\n\n## 1.9.0\n\n- Hotter."
    space.write_sheet(version="1.9.0")
    space.install("Usage: kiln\n", "1.9.0")
    space.configure(tool={"changelog": space.site.url("/log.md")})
    assert [f.message for f in space.night().findings] == [
        "The installed version, 1.9.0, is older than 1.10.0 in the changelog."
    ]


def new_pages(space):
    return [finding.subject.removeprefix(space.site.url("")) for finding in space.night().notices]


def test_the_llms_txt_files_of_our_product_are_followed(indexed):
    others = "".join(f"- [n](/product-{n}/llms.txt)\n" for n in range(30))
    indexed.site.pages["/llms.txt"] += f"- [Docs](/docs/llms.txt)\n- [Dead](/docs/old/llms.txt)\n{others}"
    indexed.site.pages["/docs/llms.txt"] = "- [Up](/llms.txt)\n- [Self](llms.txt#top)\n- [Wheel](wheel.md)\n"
    assert new_pages(indexed) == ["/docs/wheel.md"] and indexed.site.asked("/product-0/llms.txt") == []


def test_a_sitemap_in_a_folder_of_its_own(space):
    site = space.site
    site.pages = {"/docs/flags.md": FLAGS}
    site.pages["/maps/all.xml"] = "<sitemapindex><loc>part.xml?name=manual</loc></sitemapindex>"
    space.write_sheet(sources=["/docs/flags.md"])
    space.configure(tool={"index": site.url("/maps/all.xml")})
    site.pages["/maps/part.xml"] = "<urlset><loc>/docs/flags.md</loc></urlset>"
    space.night()
    space.change("</urlset>", "<loc>/docs/wheel.md</loc><loc>/shop/clay</loc></urlset>", "/maps/part.xml")
    assert new_pages(space) == ["/docs/wheel.md"] and site.asked("/maps/part.xml")[-1].path.endswith("=manual")


def test_a_page_with_a_masked_name_is_searched_but_not_written_into_the_sheet(indexed):
    indexed.change(BEEP, "", "/docs/flags.md")
    indexed.site.pages["/llms.txt"] += "- [C](/docs/show?doc=sounds)\n"
    indexed.site.pages["/docs/show"] = "- `--beep`: Sound the buzzer when a segment ends."
    [finding] = indexed.night().to_review
    assert "/docs/show?doc=***" in finding.hint and finding.edits == []
    assert indexed.site.asked("/docs/show")[0].path == "/docs/show?doc=sounds"


@pytest.mark.parametrize(
    ("text", "pages", "indexes"),
    [
        ("<sm:urlset><sm:loc>/a</sm:loc><image:loc>/a.png</image:loc></sm:urlset>", ["/a"], []),
        ("<ns0:sitemapindex><ns0:loc><![CDATA[/a.xml]]></ns0:loc></ns0:sitemapindex>", [], ["/a.xml"]),
        ('- [A](/kiln(1).md): Fire (hot)\n- [B](/b_(c(d)) "B")', ["/kiln(1).md", "/b_(c(d))"], []),
        ("- [A](</a).md>) (see [B](/b\\).md)), [C](/c)", ["/a).md", "/b).md", "/c"], []),
    ],
)
def test_links(text, pages, indexes):
    site = "https://docs.test"
    assert links_in(text, site) == ([site + path for path in pages], [site + path for path in indexes])
