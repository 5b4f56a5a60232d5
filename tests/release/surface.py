"""What a program can see of the workbench, as plain data. `record.py` saves a release's, and the tests compare."""

import dataclasses
import inspect
import json
import subprocess
import sys

import click
import polars as pl

import workbench
from workbench import Decision, show
from workbench.cli.commands import app

SOURCES = {"catalog": "products.csv", "scans": "scans.csv", "taxonomy": "taxonomy.json", "rules": "rules.csv"}
# In order, in one folder that holds the tiny fixture and a workbench.toml that names it.
RUNS = [
    "rank",
    "rank --queue all --limit 3 --weight 10",
    "rank --queue products",
    "rank --only-gap --condition lactose --country en:france --drop-implied",
    "explain en:sugr",
    "explain en:oat",
    "coverage",
    "plan --budget 3",
    "weight --top 1 --tag en:sugr --against 5 --check",
    "backtest --queue unscored --top 1",
    "suggest en:sugr --limit 1",
    "decide alias en:sugr en:sugar --also en:suger --note typo",
    "decide add en:aquafaba --parent en:oat --dry-run",
    "decide ignore en:aquafaba",
    "decide undo",
    "decide defer en:e330 --until 2999-01-01",
    "decide verdict en:sugar ok --condition coeliac --scope self --source leaflet",
    "decide list",
    "coverage --before-rules rules.csv",
    "export --out exported",
    "lint",
    "snapshot --out food.parquet",
    "audit --scans redis://127.0.0.1:{closed_port}",
]
BAKERY_SOURCES = SOURCES | {"taxonomy": "taxonomy.txt"}
# The same for the bakery, which has suspects and families. `{id}` is the id of the latest decision.
BAKERY_RUNS = [
    "product 1001 1002 1003 1007 1009 1010 4444",
    "verdicts",
    "verdicts --condition gluten",
    "coverage --condition gluten --avoid-settles",
    "plan --budget 2 --condition gluten --families",
    "explain en:flour --condition gluten",
    "suggest de:roggenschrot --limit 1",
    "rank --out queues.xlsx",
    "sheet --out gaps.csv --queue unnamed --limit 2",
    "sheet --out plan.xlsx --budget 2 --condition gluten --families",
    "check --min-products 2",
    "decide alias en:slat en:salt --local",
    "decide verdict en:flavouring ok --condition gluten --dry-run",
    "decide verdict en:flour ok --condition gluten --except en:maize-flour --except-suspects",
    "decide verdict en:onion ok --condition gluten --reviewer dietitian",
    "decide approve {id} --curator dietitian --dry-run",
    "decide approve {id} --curator dietitian --note checked",
    "decide ignore en:see-pack --reviewer dietitian --review all",
    "decide reject {id} --curator dietitian --note unclear",
    "decide apply filled.csv --dry-run",
    "decide apply filled.csv",
    "decide undo --dry-run",
    "decide list --all",
    "diff",
    "diff --before-taxonomy taxonomy.txt --before-rules rules.csv --before-decisions decisions.jsonl --check",
    "export --full --out exported --before-decisions decisions.jsonl",
    "lint --no-cache",
]
FILLED = "tag,action,target,verdict,condition\nen:sugr,alias,en:sugar,,\nen:sugar,verdict,,ok,gluten\nen:x,,,,\n"
# The members that docs/api.md lists for each result.
RESULTS = {
    "measurement": "weight condition conditions default_queues demo warnings",
    "measurement.scans": "status reason months counts lookups expires invalid over_cap rejected",
    "measurement.queue('unnamed')": "",
    "measurement.queue('products')": "",
    "weight_map(measurement, top=1)": "stable_from stable_to changes reach",
    "weight_map(measurement, top=1).spans('en:sugr')[0]": "low high",
    "compare_weights(measurement, 100, 1, top=1)": "ranks enters leaves live_shares",
    "weight_meaning(measurement)": "",
    "fragility(measurement)": "",
    "backtest(measurement)": "curve lookups recommended",
    "backtest(measure()).recommended": "low high",
    "coverage(measurement)": "lookups buckets share",
    "coverage_by_condition(measurement)['lactose']": "lookups buckets share",
    "compare_coverage(measurement.for_condition('coeliac'))": "gained lost moves reasons",
    "compare_coverage(measurement).before": "lookups buckets share",
    "compare_coverage(measurement).after": "lookups buckets share",
    "plan(measurement, 2)": "steps unlocked queue_order queue_order_unlocked shelf_share",
    "explain(measurement, 'en:milk')": "state rows spellings products neighbours relatives variants",
    "neighbours(measurement, ['en:aquafaba'])": "",
    "preview(measurement, Decision.add('en:sugr', 'en:wheat'))": "completes loses advances verdicts warnings",
    "suggest(['en:sugr'], **sources)['en:sugr'][0]": "id action confidence reason",
    "Decision.give_verdict('en:oat', ' OK', 'Coeliac ')": "action ingredient verdict condition scope tags until",
    "lint(**sources)": "",
}
BAKERY_RESULTS = {
    "compare_weights(measurement, 100, 1, top=1)": "caught",
    "weight_advice(measurement)": "action recommended proposed",
    "weight_advice(measure())": "action proposed",
    "coverage(gluten)": "lookups buckets share answers",
    "plan(gluten, 2, families=True)": "steps unlocked queue_order queue_order_unlocked",
    "backtest_plan(gluten, 2)": "lookups unlocked queue_order_unlocked",
    "explain(gluten, 'en:flour')": "members",
    "preview(gluten, Decision.give_verdict('en:flour', 'ok', 'gluten'))": "completes status eases eased_products",
    "suggest(['de:roggenschrot'], **sources)['de:roggenschrot'][0]": "id action confidence reason warnings",
    "product(['1002'], measurement)[0]": "barcode answers problem",
    "product('1010', **sources)[0]": "barcode answers problem",
    "product(['1002'], measurement)[0].tags[0]": "tag ingredient verdicts rules suspect",
    "verdicts(measurement)": "verdicts suspects",
    "check(measurement)[0]": "name result detail",
    "apply('filled.csv', measurement, dry_run=True)": "saved proposed skipped",
    "apply('filled.csv', dry_run=True, **sources).decisions[0]": "action tags ingredient",
    "apply('filled.csv', measurement, dry_run=True).effect": "completes status eases",
    "sheet(measurement, 'gaps.csv')": "name",
    "save_queues(measurement, 'queues.csv')": "name",
    "ScanCounter('redis://127.0.0.1')": "dropped",
    "Decision.alias('en:slat', 'en:salt', local=True)": "local",
    "Decision.give_verdict('en:flour', 'ok', 'c', excepted=['en:x'], except_suspects=True)": "excepted except_suspects",
    "decide(Decision.give_verdict('en:onion', 'ok', 'gluten'), reviewers=['b'], curator='a', **sources)": "status",
    "approve(decisions(**sources)[0].id, curator='b', **sources)[0]": "id at curator batch status",
    "diff(**sources)": "changes followed no_longer_needed eases",
}
# The same for the bakery's products that have labels.
LABELLED_SOURCES = BAKERY_SOURCES | {"catalog": "labelled.jsonl"}
LABELLED_RUNS = [
    "product 1001 1002 1003 1004 1007 1010 1011",
    "product 1002 --no-read-labels",
    "rank --queue doubts --condition gluten",
    "sheet --out doubts.csv --queue doubts",
    "decide verdict en:sugar ok --condition gluten --condition lactose --reason plain --portion any",
    "decide split en:onion-and-salt en:onion en:salt",
    "decide split en:traces-of-rye en:rye --traces",
    "decide traces avoid --condition gluten",
    "decide product 1002 --add en:wheat",
    "decide product 1009 --incomplete",
    "decide answer 1007 limit --condition gluten --source label",
    "product 1002 1003 1006 1007 1008 1009",
    "decide list",
]
LABELLED_RESULTS = {
    "product('1002', measurement)[0]": "barcode answers traces",
    "product('1002', measurement)[0].doubts[0]": "condition kind detail",
    "product('1001', measurement)[0].tags[0]": "tag ingredient parts verdicts reasons portions",
    "ok_demand(gluten)": "",
    "weight_advice(measurement)": "action certainty",
    "preview(gluten, Decision.give_verdict('en:flour', 'avoid', 'gluten')).members[0]": "before after left_out missed",
    "Decision.split('en:a-and-b', 'en:a', 'en:b', traces=True)": "action parts traces",
    "Decision.give_trace_verdict('avoid', 'gluten')": "action verdict condition",
    "Decision.correct_product('1002', add=['en:wheat'], incomplete=True)": "action barcode added incomplete",
    "Decision.give_answer('1002', 'avoid', 'gluten')": "action barcode answer",
    "Decision.set_aside('Lasagne', 'gluten')": "action rule",
    "diff(measurement, approvals=True)": "eases eases_unapproved",
}
LINES = {"tiny": RUNS, "bakery": BAKERY_RUNS, "labelled": LABELLED_RUNS}
CALLS = {"tiny": RESULTS, "bakery": BAKERY_RESULTS, "labelled": LABELLED_RESULTS}
# Before "printed" and "results" in surface.json.
PREFIXES = {"tiny": "", "bakery": "bakery ", "labelled": "labelled "}
_MEMBERS = {
    "Measurement": "queue for_condition refresh decide undo",
    "ScanCounter": "count count_later read close",
    "Decision": "alias add split ignore defer give_verdict give_trace_verdict correct_product give_answer set_aside",
}


def signatures():
    found = {name: getattr(workbench, name) for name in workbench.__all__}
    for kind, names in _MEMBERS.items():
        found |= {f"{kind}.{name}": getattr(found[kind], name) for name in names.split()}
    found |= {f"show.{name}": getattr(show, name) for name in show.__all__}
    return {name: _parameters(value) for name, value in found.items()}


def _parameters(function):
    """None for a constant, and for a type that programs name but do not make."""
    if not inspect.isroutine(function) and function not in (Decision, workbench.ScanCounter):
        return None
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def commands(group=app, prefix=""):
    found = {}
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            found |= commands(command, f"{prefix}{name} ")
        else:
            found[prefix + name] = dict(_parameter(each, command) for each in command.params)
    return found


def _parameter(parameter, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    name = f"#{arguments.index(parameter)}" if parameter in arguments else parameter.opts[0]
    default = parameter.default if isinstance(parameter.default, (str, int)) else None
    shape = f"{parameter.secondary_opts} many={parameter.multiple or parameter.nargs < 0} default={default}"
    return name, [shape, parameter.required]


def run_apart(*arguments):
    command = [sys.executable, "-m", "workbench", *arguments]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def printed(lines, run, closed_port):
    found, latest = {}, None
    for line in lines:
        found[line] = run(*line.format(closed_port=closed_port, id=latest).split(), "--format", "json")
        latest = found[line].get("decision", {}).get("id")
    return found


def results(calls, sources):
    measurement = workbench.measure(shelf=True, **sources)
    names = {name: getattr(workbench, name) for name in workbench.__all__}
    names |= {"measurement": measurement, "sources": sources}
    if "gluten" in measurement.conditions:
        names["gluten"] = measurement.for_condition("gluten")
    found = {}
    for call, members in calls.items():
        result = eval(call, names)
        found[call] = {name: getattr(result, name) for name in members.split()} if members else result
    return json.loads(json.dumps(found, default=_plain))


def _plain(value):
    if isinstance(value, pl.DataFrame):
        return {"columns": {name: str(kind) for name, kind in value.schema.items()}, "rows": value.to_dicts()}
    if isinstance(value, (workbench.Easing, workbench.EasedProduct)):
        return dataclasses.asdict(value)
    return dict(value) if hasattr(value, "keys") else str(value)


def notebook_parameters(folder):
    import papermill

    return {
        path.name: {name: found["default"] for name, found in papermill.inspect_notebook(str(path)).items()}
        for path in sorted(folder.glob("*.ipynb"))
    }
