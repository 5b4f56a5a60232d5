"""What finds a page: the search box's list, and the sitemap for search engines."""

import json
from collections.abc import Sequence
from xml.sax.saxutils import escape

from workbench.pages.content import Content

# The most that the sitemap protocol allows in one file.
_MOST_ADDRESSES = 50_000


def search_list(content: Content) -> bytes:
    """A script and not JSON, since a browser lets a page on a disk load only the former."""
    ingredients = [
        {"names": row[0].ingredient.searched, "answers": [[each.verdict, each.address] for each in row]}
        for row in content.answered
    ]
    listed = {"conditions": [each.label for each in content.conditions], "ingredients": ingredients}
    return f"globalThis.searchList = {json.dumps(listed, ensure_ascii=False, separators=(',', ':'))};\n".encode()


def sitemaps(url: str, addresses: Sequence[str]) -> dict[str, bytes]:
    """`sitemap.xml`, which for a large site lists further files."""
    if len(addresses) <= _MOST_ADDRESSES:
        return {"sitemap.xml": _xml("urlset", "url", url, addresses)}
    parts = {}
    for number, start in enumerate(range(0, len(addresses), _MOST_ADDRESSES), 1):
        parts[f"sitemap-{number}.xml"] = _xml("urlset", "url", url, addresses[start : start + _MOST_ADDRESSES])
    return {"sitemap.xml": _xml("sitemapindex", "sitemap", url, list(parts)), **parts}


def _xml(whole: str, item: str, url: str, addresses: Sequence[str]) -> bytes:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{whole} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *(f"<{item}><loc>{escape(url + address)}</loc></{item}>" for address in addresses),
        f"</{whole}>\n",
    ]
    return "\n".join(lines).encode()
