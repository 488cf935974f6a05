"""Reads {corpus, probes, cases}, two JSON Lines paths and a list of options, and prints what the reference learns."""

import hashlib
import json
import sys
from array import array

from training.reference import read_texts, train_reference


def main() -> None:
    request = json.load(sys.stdin)
    texts, probes = read_texts(request["corpus"]), read_texts(request["probes"])
    answers = []
    for options in request["cases"]:
        learned, ids = train_reference(options, texts, probes)
        digests = [hashlib.sha1(array("I", row).tobytes()).hexdigest() for row in ids]
        answers.append(learned | {"idDigests": digests, "tokenCount": sum(map(len, ids))})
    json.dump(answers, sys.stdout)


main()
