"""Where a checkout was cloned from, spelt one way for every form of the address and without its credentials."""

from __future__ import annotations

import os

from recall.base import files
from recall.git.checkout import Checkout, own_config


def remote_of(checkout: Checkout | None) -> str:
    """Such as "example.com/acme/shop", or the full path of a local repository; empty if it has no remote."""
    if checkout is None:
        return ""
    urls = _remote_urls(files.skim(own_config(checkout)))
    return plain_address(checkout, urls.get("origin") or next(iter(urls.values()), ""))


def plain_address(checkout: Checkout, url: str) -> str:
    if not url or "\0" in url:
        return ""
    if not _is_local(url):
        return _host_and_path(url)
    folder = os.path.realpath(os.path.join(checkout.main_top, url.removeprefix("file://")))
    return folder.removesuffix(f"{os.sep}.git")


def _remote_urls(config: str) -> dict[str, str]:
    """Read without git, since hooks call this and starting git would double their time."""
    urls: dict[str, str] = {}
    remote = ""
    for line in map(str.strip, config.split("\n")):
        if line.startswith("["):
            section, _, line = line[1:].partition("]")
            kind, _, name = section.partition(" ")
            remote = name.strip(' "') if kind.lower() == "remote" else ""
        key, _, value = map(str.strip, line.partition("="))
        if remote and key.lower() == "url":
            url = value.split('"')[1] if value.startswith('"') else value.partition(" #")[0].partition(" ;")[0]
            urls.setdefault(remote, url.strip().replace("\\\\", "\\"))
    return urls


def _is_local(url: str) -> bool:
    """By git's own rule: an address has a colon before its first slash. A single letter before it is a drive."""
    head, colon, _ = url.partition(":")
    return not colon or "/" in head or len(head) == 1 or head == "file"


def _host_and_path(url: str) -> str:
    # A password may hold any character, so all goes that stands before the last "@".
    credentials, _, address = url.rpartition("@")
    if "?" in credentials:
        return ""  # that "@" may be inside a query, with the rest of a secret after it
    address = address.rpartition("://")[2].partition("?")[0].partition("#")[0]
    if "://" in url:
        host, _, path = address.partition("/")
        host = host if host.endswith("]") else host.rsplit(":", 1)[0]  # ssh and https differ in their port
    else:
        host, _, path = address.rpartition(":")
    host = host.lower().removeprefix("www.").removeprefix("ssh.").removeprefix("altssh.")
    # Azure DevOps and Bitbucket Server have these parts in only one of a repository's two addresses.
    path = path.strip("/").removesuffix(".git").removeprefix("v3/").removeprefix("scm/").replace("/_git/", "/")
    return f"{host}/{path}".strip("/")
