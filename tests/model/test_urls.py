import pytest

from pipeline.model.urls import secrets_in, source_name

SITE = "https://docs.test/a"


@pytest.mark.parametrize(
    "tail",
    ["?pass=VALUE", "?pat=VALUE", "?lang=en&code=VALUE", "?VALUE", ";jsessionid=VALUE", ";s=VALUE/b?v=2", "?key=VALUE"],
)
def test_a_value_is_masked_whatever_its_name(tail):
    one, other = (source_name(SITE + tail.replace("VALUE", value)) for value in ("open-sesame", "other-words"))
    assert "sesame" not in one and one != other and source_name(one) == one


@pytest.mark.parametrize("tail", ["", "?lang=pt-BR&tab=linux", "?version=10.2.1", "?id=42", "?plain", "?a=&b", ";x"])
def test_what_chooses_a_page_is_shown(tail):
    assert source_name(SITE + tail) == SITE + tail


def test_a_plain_name_does_not_excuse_a_token():
    assert "f00d" not in source_name(f"{SITE}?ref=f00dfeed00c0ffee")


def test_only_what_is_surely_secret_is_kept_out_of_page_text():
    url = f"{SITE};jsessionid=first?doc=installation&pass=second&pat=ghp_0123456789abcdef"
    assert secrets_in(url) == ["first", "second", "ghp_0123456789abcdef"]
