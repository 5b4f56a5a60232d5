"""A page's requests, made from Python."""

import base64
import io
import itertools
import zipfile

import workbench
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk

KEYS = itertools.count()


class Tab:
    def __init__(self, dispatch, **view):
        self.dispatch, self.view = dispatch, {"list": "unnamed"} | view

    def __getattr__(self, request):
        def ask(**arguments):
            return self.dispatch({"key": next(KEYS), "request": request, "view": self.view, "arguments": arguments})

        return ask

    def tags(self, **view):
        self.view |= view
        return [row["tag"] for row in self.look()["rows"]]

    def do(self, confirm=False, **asked):
        shown = self.preview(asked=asked)
        return self.save(asked=asked, version=self.poll()["version"], confirmed=shown["mark"] if confirm else None)

    def uploaded(self, text, name="s.csv", encoding="utf-8"):
        """What the page asks for, to apply this sheet."""
        held = self.upload(name=name, content=base64.b64encode(text.encode(encoding)).decode())
        return {"action": "sheet", "key": held["upload"]}

    def exported(self, full=False):
        archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(self.export(full=full)["content"])))
        return {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}


def desk_on(files, **settings):
    return Tab(Dispatcher(Desk(workbench.measure(shelf=True, **files | settings))))


def verdict(key, value, condition="gluten", ticks=None, **more):
    asked = {"action": "verdict", "tags": [f"en:{key}"], "verdicts": {condition: {"verdict": value}}, "scope": "family"}
    return asked | {"ticks": {condition: ticks or {}}} | more


def downloaded(answer):
    return base64.b64decode(answer["content"]).decode("utf-8-sig")
