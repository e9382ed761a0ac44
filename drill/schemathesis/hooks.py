"""Points most of Schemathesis's requests at things that exist, and notes each answer. A made-up id gets only a 404."""
import itertools
import json
import os
from collections import defaultdict
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import schemathesis

loopback = build_opener(ProxyHandler({}))
answers = open(os.environ["DRILL_ANSWERS"], "a", buffering=1)
turns = defaultdict(itertools.count)
targets = {}


def target_of(operation):
    if operation not in targets:
        with loopback.open(f"{os.environ['DRILL_TARGETS']}/?{urlencode({'operation': operation})}") as answer:
            targets[operation] = json.load(answer)
    return targets[operation]


@schemathesis.hook
def before_call(context, case, kwargs):
    turn = next(turns[case.operation.label]) % 4
    if turn == 3:
        return
    target = target_of(case.operation.label)
    for name in case.path_parameters or {}:
        case.path_parameters[name] = target.get(name, target.get("other", case.path_parameters[name]))
    if turn == 2:
        return
    real = target.get("body")
    if isinstance(real, dict) and isinstance(case.body, dict):
        # Of the generated fields, only those that name something give way.
        case.body.update({name: value for name, value in real.items() if turn == 0 or name in case.body})
    elif isinstance(real, str) and isinstance(case.body, str):
        case.body = real
    if case.method.upper() == "PATCH":
        case.headers["If-Match"] = "*"


@schemathesis.hook
def after_call(context, case, response):
    operation = case.operation.label
    print(json.dumps({"operation": operation, "status": response.status_code}), file=answers)
    # A change may have used its target up, and so may a request to another operation.
    if response.status_code in (409, 410) or (response.status_code < 300 and case.method.upper() != "GET"):
        targets.pop(operation, None)
