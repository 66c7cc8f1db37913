import random
import string

import pytest

from pipeline.model.source import help_name, name_of
from pipeline.model.tokens import scrubbed, secrets_in_error, secrets_in_help, tokens_in

TOKEN, HEX = "Vh3kQ8wZp1Xc7Rm2Ty9B", "5d41402abc4b2a76b9719d911017c592"
COMMIT = "2fd4e1c67a2d28fced849ee1bb76e7391b93eb12"


@pytest.mark.parametrize(
    ("path", "secret"),
    [
        ("/s/{}/flags.md", TOKEN),
        ("/Flags-{}.md", TOKEN),
        ("/my%20{}", TOKEN),
        ("/raw/{}/flags.md", HEX),
        ("/share/{}", "0b1e6f52-7c1d-4e0a-9a3b-5f2d8c4e6a71"),
        ("/token/{}/flags.md", COMMIT),
        ("/{}/flags.md;s=1?lang=en", "ghp_abcdefghijklmnopqrstuvwxyz0123456789"),
    ],
)
def test_a_token_in_a_path_is_masked_and_still_tells_two_sources_apart(path, secret):
    one, other = (name_of("https://docs.test" + path.format(each)) for each in (secret, secret[:-1] + "0"))
    assert secret[:-1] not in one + other and one != other and name_of(one) == one


@pytest.mark.parametrize(
    "source",
    [
        f"https://docs.test/kiln/{COMMIT}/README.md",
        f"https://docs.test/Firing-guide-{HEX}",
        "https://docs.test/wiki/pages/1234567890123/keys/oauth2-and-x509-certificates_v2.html",
        "https://docs.test/api/ListObjectsV2PaginatorConfig/xmlGetNsByPrefix/kiln-1.10.3-x86_64-linux-musl",
        "kiln token create --help",
        "kiln --token --help",
        "kiln --key name --max-token 128000 --token-file /run/kiln --help",
        "sh -c 'kiln --token $KILN_TOKEN --help'",
        f"npx kiln@{COMMIT} --help",
    ],
)
def test_an_ordinary_source_keeps_its_name(source):
    assert name_of(source) == source


@pytest.mark.parametrize(
    "words",
    [
        ["--api-key", "open-sesame"],
        ["--password=open sesame"],
        ["--password", "open sesame"],
        ["KILN_TOKEN=open-sesame"],
        ["-H", "Authorization: Bearer open-sesame"],
        ["-u", "me:open-sesame"],
        ["--server", "https://me:open-sesame@kiln.test/"],
        ["-c", "kiln --token open-sesame"],
        ["-k", f"sesame{TOKEN}"],
    ],
)
def test_a_secret_among_the_arguments(words):
    name = help_name(["kiln", *words, "--help"])
    assert "sesame" not in name and name.endswith(" --help") and name_of(name) == name


@pytest.mark.parametrize(
    ("entry", "secret"),
    [
        ('  -k, --api-key string   Cloud key (default "{}")', "open-sesame"),
        ("  --password PASSWORD\n        For the relay\n        (default: {})", "hunter2"),
        ("      --token <TOKEN>\n          Sign in\n\n          [env: KILN_TOKEN={}]", "open-sesame"),
        ("│ --key   TEXT  Cloud key [default:  │\n│               {}] │", HEX),
        ("  -secret string\n    \tDefaults to {}.", "wJalrXUtnFEMI/K7MDENG/bPxRfiCY"),
        ("  --db URL  Where to log [default: postgres://me:{}@db/kiln]", "open-sesame"),
        ("  --hook URL  (default https://kiln.test/h?token={})", HEX),
        ("  --licence TEXT  (default {})", TOKEN),
    ],
)
def test_a_secret_that_help_prints(entry, secret):
    text = entry.format(secret)
    assert scrubbed(text, secrets_in_help(text)) == entry.format("***")


def test_ordinary_help_is_left_whole():
    text = f"""Usage: kiln --token your-token --password=PASSWORD
  --sort-key string   Order (default "created_at")
  --max-tokens int    (default 1000000)
  --api-key string    (default: $KILN_API_KEY)
  --token string      Authentication token [env: KILN_TOKEN=] (default: none)
  --ssh-key path      (default ~/.ssh/id_ed25519)
  --ref string        Needs --token (default "{COMMIT}")
  --cipher string     (default "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256")
"""
    assert scrubbed(text, secrets_in_help(text)) == text


@pytest.mark.parametrize("line", ["bad key {}.", "see https://kiln.test/login?t={}", '{{"token": "{}"}}'])
def test_a_secret_in_an_error(line):
    assert scrubbed(line.format(HEX), secrets_in_error(line.format(HEX))) == line.format("***")


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, string.ascii_lowercase + string.digits])
def test_nearly_every_random_word_is_a_token(alphabet):
    dice = random.Random(1)
    assert sum(bool(tokens_in("".join(dice.choices(alphabet, k=32)))) for _ in range(500)) >= 490


@pytest.mark.parametrize("count", [20, 2000])
def test_each_of_many_secrets_is_masked_longest_first(count):
    assert scrubbed("a%2Fsesame-1 b sesame-19", [f"sesame-{n}" for n in range(count)]) == "a%2F*** b ***"
