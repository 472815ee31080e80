"""Checks that a section is what the plan promised, and that the sections together don't repeat themselves."""

from collections.abc import Sequence

import regex

from revisions.engine.base.phrasing import counted, quoted
from revisions.engine.evaluation.damage import repeats
from revisions.engine.language.relevance import terms
from revisions.engine.planning.outline import Step
from revisions.engine.text import prose
from revisions.engine.text.edits import apply_edits, deletion

# A section may have from this share of its words to this many times them.
_LEAST, _MOST = 0.4, 2.5
_MOST_REPEATED = 0.4
_ENDS_WELL = regex.compile(
    r"(?:[\p{Sentence_Terminal}…\p{Extended_Pictographic}\p{Thai}][\s\p{Quotation_Mark}\p{Pe}\p{M}\p{Sk}*_]*"
    r"|[\]|]|```|\$\$)\Z"
)
_ITEM = regex.compile(rf"^[ \t]*{prose.LIST_MARK}.*", regex.M)
# The tag under which a writer is shown other sections, and those that it then makes up.
_COPIED_TAG = regex.compile(r"^[ \t]*</?(?:section\d*|[a-z]+(?:_[a-z]+)+)>\s*|(?<!\s)\s*+</section\d*>\Z", regex.M)
_DANGLES = regex.compile(r"(?:[,;:]|\b(?:a|an|the|and|or|of|to|with|for|in|is|are))\Z")


def body_of(text: str, step: Step) -> str:
    """Without the heading that a model gives it anyway, and with its own headings below the section's."""
    text = _COPIED_TAG.sub("", text.strip())
    first, _, rest = text.strip().partition("\n")
    is_its_title = (
        prose.folded(first).strip("#*_:;<> ").casefold().endswith(step.title.casefold())
        and len(first) < len(step.title) + 20
    )
    text = rest if is_its_title or regex.match(r"#{1,2} ", first) else text
    return regex.sub(r"(?m)^#{1,2} (?=[^\n]*\n\n)", "### ", text.strip())


def fault_in(text: str, step: Step, plan: Sequence[Step], earlier: Sequence[str]) -> str:
    """Empty if there is none. `earlier` are the sections that it may not repeat."""
    words = prose.word_count(text)
    if not words:
        return "It was empty."
    if _DANGLES.search(text) or not (_ENDS_WELL.search(text) or _ends_a_list(text) or _signs_off(text, step, plan)):
        return "It broke off before its end."
    if not _LEAST * step.words <= words <= _MOST * step.words:
        return f"It had {counted(words, 'words')}, where about {step.words} were planned."
    if sum(span.end - span.start for span in _repeated(text, earlier)) > _MOST_REPEATED * len(text):
        return "It repeated itself, or another section."
    return _off_plan(text, step, plan)


def _ends_a_list(text: str) -> bool:
    """An item needs no full stop, unless all the others have one."""
    *others, last = _ITEM.findall(text) or [""]
    return bool(last) and text.endswith(last) and any(not _ENDS_WELL.search(item.rstrip()) for item in others)


def _signs_off(text: str, step: Step, plan: Sequence[Step]) -> bool:
    body, _, last = text.rpartition("\n")
    return step == plan[-1] and bool(body) and len(last.split()) <= 4


def _off_plan(text: str, step: Step, plan: Sequence[Step]) -> str:
    """By the words that the plan uses for this section and for no other."""
    has, promised = set(terms(text)), {one.id: set(terms(f"{one.title} {one.output}")) for one in plan}
    own = {id: words.difference(*(o for other, o in promised.items() if other != id)) for id, words in promised.items()}
    shares = {id: len(words & has) / len(words) for id, words in own.items() if len(words) >= 3}
    if step.id not in shares:
        return ""
    nearest = max((one for one in plan if one.id in shares), key=lambda one: shares[one.id])
    if shares[nearest.id] >= shares[step.id] + 0.3 and shares[step.id] < 0.5:
        return f"It was about {quoted(nearest.title)} rather than {quoted(step.title)}."
    return "" if shares[step.id] >= 0.2 else f"It didn't cover what was planned: {step.output or step.title}"


def _repeated(text: str, earlier: Sequence[str]) -> list[prose.Span]:
    known, found = [sentence for other in earlier for sentence in prose.sentences(other)], []
    for span in prose.sentence_spans(text):
        sentence = text[slice(*span)]
        if len(sentence) > 30 and repeats(sentence, known, alike=92):
            found.append(span)
        known.append(sentence)
    return found


def assembled(sections: Sequence[tuple[Step, str]], *, headings: bool) -> str:
    """Less the sentences that have been said already."""
    bodies: list[str] = []
    for _, text in sections:
        for span in _repeated(text, bodies)[::-1]:
            if not regex.search(rf"(?:\A|\n)[ \t]*{prose.LIST_MARK}\Z", text[: span.start]):  # An item keeps its words.
                text = apply_edits(text, [deletion(text, span)])
        bodies.append(text)
    titled = (
        f"## {step.title}\n\n{body}" if headings else body for (step, _), body in zip(sections, bodies, strict=True)
    )
    return "\n\n".join(titled)
