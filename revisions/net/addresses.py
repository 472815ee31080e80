"""Which addresses a page or a webhook may be at."""

import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import valid_remark

Address = IPv4Address | IPv6Address

# Their last 32 bits are an IPv4 address, which a gateway would go on to.
_TRANSLATED = ip_network("64:ff9b::/96"), ip_network("::/96"), ip_network("::ffff:0:0:0/96")


class PrivateAddress(BaseException):
    """Not an `Exception`, so that no library can catch it and try another way."""


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) % 2**32) if any(address in network for network in _TRANSLATED) else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local or address.teredo or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


def valid_url(url: str) -> str:
    url = valid_remark(url, "address")
    with suppress(ValueError):
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and url.isprintable()
            and " " not in url
        ):
            if parts.username is not None:
                raise Invalid("The address has a name or a password in it, which everyone here could read.")
            return url
    raise Invalid("The address should be a whole one, like https://example.org/page.")


def _networks(hosts: Sequence[str]) -> list[IPv4Network | IPv6Network]:
    found = []
    for host in hosts:
        try:
            found.append(ip_network(host.strip("[]"), strict=False))
        except ValueError:
            with suppress(OSError, UnicodeError):
                found += [ip_network(str(entry[4][0]).partition("%")[0]) for entry in socket.getaddrinfo(host, None)]
    return found


def guard_this_process(allowed: Sequence[str]) -> None:
    """For good. It looks at each connection as it is about to be made, whatever library, redirect or name led there."""
    networks = _networks(allowed)

    def vet(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "socket.connect":
            return
        try:
            address = ip_address(arguments[1][0].partition("%")[0])
        except ValueError:  # A name, which could resolve to anything by the time that it is used.
            raise PrivateAddress from None
        if not is_public(address) and not any(address in network for network in networks):
            raise PrivateAddress

    sys.addaudithook(vet)
