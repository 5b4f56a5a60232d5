"""A small site, and ways to read it."""

import html
import re
from pathlib import Path

from tests.answers import pantry
from tests.worlds import write

RULES = """condition,ingredient,verdict,scope,source,reason,portion
coeliac,en:wheat,avoid,family,A coeliac society's list,gluten,
coeliac,en:oat,limit,family,,avenin,50 g a day
coeliac,en:gluten-free-oats,ok,self,,,
coeliac,en:flour,ok,self,,,
coeliac,en:rice,ok,family,,,
coeliac,en:onion,avoid,family,,,
low-fodmap,en:wheat,limit,family,,fructans,one slice
low-fodmap,en:tree-nut,ok,family,,,up to 10 nuts
"""


def knowledge():
    files = pantry.world().files()
    return {"taxonomy": files["taxonomy"], "rules": write(files["rules"], RULES)}


def tree(folder="site"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def words(address):
    """A page's own text, without the frame."""
    [main] = re.findall(r"(?s)<main>(.*)</main>", Path("site", address).read_text("utf-8"))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())
