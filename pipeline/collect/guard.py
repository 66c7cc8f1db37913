"""Sheets arrive by pull request, so a URL must not reach into the network that docfresh runs in."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection
from ipaddress import IPv6Address, ip_address, ip_network

from pipeline.collect.faults import Fault

Resolver = Callable[[str], Awaitable[list[str]]]
CARRY_IPV4 = (
    ip_network("64:ff9b::/96"),
    ip_network("::/96"),
    ip_network("::ffff:0:0/96"),
)  # in their last 32 bits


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
