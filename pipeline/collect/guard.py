"""Where a request goes: to which addresses, and through which proxy.

Sheets arrive by pull request, so a URL must not reach into the network that docfresh runs in.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection, Sequence
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

from pipeline.collect.http import Address, Fault

Resolver = Callable[[str], Awaitable[list[str]]]
CARRY_IPV4 = tuple(map(ip_network, ("64:ff9b::/96", "::/96", "::ffff:0:0/96")))  # in their last 32 bits


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in CARRY_IPV4):
            address = ip_address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local or address.sixtofour:
            return False
    return address.is_global and not address.is_multicast


async def addresses_of(host: str, port: int, allowed: Collection[str], resolve: Resolver, proxied: bool) -> list[str]:
    """The addresses to connect to. The caller must use these, and not look the name up again."""
    try:
        addresses = await resolve(host)
    except (OSError, UnicodeError) as error:
        if proxied:
            return []  # behind a proxy, outside names often resolve only there
        passing = isinstance(error, OSError) and error.errno == socket.EAI_AGAIN
        raise Fault(f"the host {host} was not found", passing=passing) from error
    if not is_listed(host, port, allowed) and not all(map(is_public, addresses)):
        raise Fault(f"{host} has a loopback or private address; add it to fetch.private_hosts to allow that")
    return addresses


def is_listed(host: str, port: int, hosts: Collection[str]) -> bool:
    return any(entry.lower() in (host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}") for entry in hosts)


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
