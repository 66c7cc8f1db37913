"""Which proxy a request goes through, if any."""

from collections.abc import Sequence
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

from pipeline.collect.guard import is_public
from pipeline.collect.http import Address


def proxy_for(target: Address, addresses: Sequence[str]) -> str | None:
    """The URL of the proxy for a request, or None. A private host is never sent to a proxy.

    `addresses` are the host's, or none if it does not resolve here.
    """
    proxies = getproxies()
    proxy = proxies.get(target.scheme) or proxies.get("all")
    if not proxy or not all(map(is_public, addresses)):
        return None
    host = f"[{target.host}]" if ":" in target.host else target.host
    entries = proxies.get("no", "").replace(",", " ").split()
    if proxy_bypass(f"{host}:{target.port}") or any(_covers(entry, addresses) for entry in entries):
        return None
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def _covers(entry: str, addresses: Sequence[str]) -> bool:
    """Whether an entry of NO_PROXY covers any of these addresses.

    This is for the forms that the standard library does not know: 203.0.113.0/24, [2001:db8::1].
    """
    try:
        network = ip_network(entry.replace("[", "").replace("]", ""), strict=False)
    except ValueError:
        return entry == "*"
    return any(ip_address(address) in network for address in addresses)
