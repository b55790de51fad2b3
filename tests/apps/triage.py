"""A scripted model for `support_desk`. It calls a message with "guarantee" a question of warranty."""

import re

from tests.apps.models import call


def triage(asked):
    topics = [
        {"field_1": "warranty" if "guarantee" in text else "unclear"}
        for text in re.findall(r"<data>\n(.*?)\n</data>", asked.text, re.DOTALL)
    ]
    cases = [{"case": number, **one} for number, one in enumerate(topics, 1)]
    return call("answer", cases=cases[::-1]) if len(cases) > 1 else call("answer", **topics[0])
