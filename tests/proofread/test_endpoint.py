import asyncio
import json

import pytest

from pipeline.model.config import Proofreader
from pipeline.proofread import endpoint
from tests.support.proxy import Proxy
from tests.support.site import reply


class Question:
    id = "q"

    def as_data(self):
        return {}


@pytest.mark.parametrize(("host", "is_proxied"), [("127.0.0.1", False), ("model.test", True)])
def test_the_endpoint_is_reached_by_the_same_proxy_rules_as_a_page(site, monkeypatch, host, is_proxied):
    async def resolve(name):
        if name != "127.0.0.1":
            raise OSError
        return [name]

    site.otherwise = reply(200, json.dumps({"choices": [{"message": {"content": '{"answer": "backed"}'}}]}))
    monkeypatch.setattr(endpoint, "system_resolver", resolve)
    with Proxy(site) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("NO_PROXY", "[::1],10.0.0.0/8")
        asker = endpoint.Asker(Proofreader(url=site.url("/v1", host=host), model="any"))
        assert list(asyncio.run(asker.ask([Question()])).answers) == ["q"] and bool(proxy.asked) == is_proxied
