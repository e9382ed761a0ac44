"""Points most of Schemathesis's requests at things that exist, and notes each answer. A made-up id gets only a 404."""
import itertools
import json
import os
from collections import defaultdict
from urllib.parse import parse_qsl, urlencode
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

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
    """Of four requests, one goes as it was generated, and each of the others has more in it that is real."""
    turn = next(turns[case.operation.label]) % 4
    if turn == 3:
        return
    target = target_of(case.operation.label)
    for name in case.path_parameters or {}:
        case.path_parameters[name] = target.get(name, target.get("other", case.path_parameters[name]))
    # Generated keys repeat, and a repeat is answered before it reaches its target.
    if case.headers.get("idempotency-key"):
        case.headers["idempotency-key"] = str(uuid4())
    if case.method.upper() == "PATCH":
        case.headers["If-Match"] = "*"
    if turn == 2:
        return
    if isinstance(case.query, dict):
        # Many generated filters together nearly always contradict each other, and no generated cursor is valid.
        filters = [each for each in case.query.items() if each[0] != "cursor"]
        case.query = dict(filters[: 1 if turn == 0 else None] + parse_qsl(target.get("query", "")))
    real = target.get("body")
    if isinstance(real, dict) and isinstance(case.body, dict):
        case.body = real if turn == 0 else {**case.body, **real}
    elif isinstance(real, str):
        case.body, case.media_type = real.encode(), "application/octet-stream"


@schemathesis.hook
def after_call(context, case, response):
    operation = case.operation.label
    print(json.dumps({"operation": operation, "status": response.status_code}), file=answers)
    # A change may have used its target up, and so may a request to another operation.
    if response.status_code in (409, 410) or (response.status_code < 300 and case.method.upper() != "GET"):
        targets.pop(operation, None)
