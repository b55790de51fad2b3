"""A label or a header as the set of concepts that it speaks of."""

import re
import unicodedata
from functools import cache, lru_cache

from surehand import lexicon
from surehand.assist.forms.vocabulary import KIN, OPPOSITES

Meaning = frozenset[str]
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CJK = "\u3400-\u9fff"
_UNITS = re.compile(rf"[{_CJK}]|\d+|[^\W\d_{_CJK}]+")
# Chinese has no spaces, so only the bracket parts a name from its unit.
_BRACKET = re.compile(rf"(?<=[{_CJK}])[(（【\[]")
_LONGEST_PHRASE = 7


def _units(text: str) -> list[str]:
    """Words, numbers and single Chinese characters, with no case, accents or possessives."""
    plain = "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    return _UNITS.findall(re.sub(r"['’]s\b|\(s\)", "", _CAMEL.sub(" ", plain).casefold()))


def name_key(text: str) -> str:
    """What two spellings of one name share: `credit_limit`, `Credit Limit:` and `creditLimit`."""
    return "".join(_units(text))


@cache
def phrases() -> dict[str, list[str]]:
    """The concepts of each phrase, by its letters, so that "zip code", "ZipCode" and "zipcode" are one."""
    return {
        name_key(phrase): [] if name == "filler" else name.split("_")
        for name in lexicon.names("label")
        for phrase in lexicon.phrases(f"label.{name}")
    }


def _singular(word: str) -> str:
    return word if len(word) < 4 else re.sub(r"(?<![su])s$", "", re.sub(r"ies$", "y", word))


@lru_cache(maxsize=4096)
def meaning(text: str) -> Meaning:
    """The concepts that a text speaks of."""
    return frozenset().union(*map(_concepts, _BRACKET.split(text)))


def _concepts(text: str) -> Meaning:
    """Known phrases give their concepts, the longest first. Any other word stands for itself."""
    units, found, unknown = _units(re.sub("[#＃№]", " no ", text)), set[str](), ""
    while units:
        for length in range(min(len(units), _LONGEST_PHRASE), 0, -1):
            phrase = "".join(units[:length])
            concepts = phrases().get(phrase, phrases().get(_singular(phrase)))
            if concepts is not None:
                break
        units = units[length:]
        # Chinese has no spaces, so the characters between two known phrases are one word.
        if concepts is None and re.match(f"[{_CJK}]", phrase):
            unknown += phrase
            continue
        found |= {unknown, *([_singular(phrase)] if concepts is None else concepts)}
        unknown = ""
    return frozenset(found | {unknown}) - {""}


def broadly(concepts: Meaning) -> Meaning:
    return frozenset(KIN.get(one, one) for one in concepts)


def opposed(one: Meaning, other: Meaning) -> bool:
    """Whether one says first and the other last, one billing and the other shipping, and so on."""
    return ("not" in one) != ("not" in other) or any(
        one & line and other & line and not one & other & line for line in OPPOSITES
    )
