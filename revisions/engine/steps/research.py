"""Looks for evidence on one claim, in a small loop whose rules code enforces. It can reach nothing but the sources."""

from dataclasses import dataclass, field
from typing import TypeVar

from revisions.engine.base.paths import StepPath
from revisions.engine.base.phrasing import counted
from revisions.engine.evidence.claims import MOST_MOVES, Claim, Move, is_about, ruled
from revisions.engine.evidence.sources import Passage, Source
from revisions.engine.language.relevance import Index, terms
from revisions.engine.ports import Found, Lookup, Prompt, Runtime
from revisions.engine.prompting import prompts
from revisions.engine.prompting.answers import Evidence, NextMove, Queries, Reflection
from revisions.engine.prompting.structured import Schema, Structured
from revisions.engine.text import prose

S = TypeVar("S", bound=Structured)

# A query with fewer telling words matches anything, and one with more is several questions.
_LEAST_TERMS, _MOST_TERMS = 2, 14
_MOST_SHOWN = 6


@dataclass
class _Inquiry:
    rt: Runtime
    path: StepPath
    claim: str
    sources: tuple[Source, ...]
    must_reflect: bool
    moves: list[Move] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    searched: set[str] = field(default_factory=set)
    reflected: bool = False
    """On all that has been found."""

    async def ask(
        self, step: str, name: str, most: int, model: type[S], schema: Schema | None = None, **context: object
    ) -> S:
        messages = prompts.render(name, claim=self.claim, moves=self.moves, lines=self.lines, **context)
        prompt = Prompt(role="critic", messages=messages, max_tokens=most, reply_schema=schema or model.json_schema())
        return model.read(await self.rt.ask(self.path / len(self.moves) / step, prompt))

    @property
    def lines(self) -> list[tuple[Passage, prose.Span]]:
        """The sentences found that have most to do with the claim. The model points to one by its number."""
        every = [(passage, span) for passage in self.passages for span in prose.split_sentences(passage.text)]
        best = Index([passage.text[slice(*span)] for passage, span in every]).best(self.claim, _MOST_SHOWN)
        return [every[place] for place in best]

    @property
    def actions(self) -> list[str]:
        """Those worth offering. The last turns are kept for reflecting and finishing."""
        owes, left = self.must_reflect and not self.reflected, MOST_MOVES - len(self.moves)
        if not self.searched:
            return ["search", "think"] if not self.moves else ["search"]
        closing = "reflect" if owes else "finish"
        return (
            [closing]
            if left <= 1 + self.must_reflect
            else [closing, "search", *(["read"] if self.passages else []), "think"]
        )

    async def look_up(self, step: str, lookup: Lookup) -> int:
        found = await self.rt.perform(self.path / len(self.moves) / step, lookup, Found)
        fresh = [passage for passage in found.passages if passage not in self.passages]
        self.passages += fresh
        self.reflected &= not fresh
        return len(fresh)

    async def search(self, query: str) -> str:
        if (key := " ".join(sorted(terms(query)))) in self.searched:
            return "Refused: that has been searched for."
        queries = [query]
        if not _LEAST_TERMS <= len(terms(query)) <= _MOST_TERMS:
            given = await self.ask("queries", "queries", 120, Queries, query=query)
            queries = given.queries[:3]
        # Whatever the model asks for, the claim's own words are tried once.
        if not self.searched:
            queries.append(self.claim)
        self.searched.add(key)
        found = [
            await self.look_up(f"search{n}", Lookup(sources=self.sources, query=one)) for n, one in enumerate(queries)
        ]
        return f"Searched for {'; '.join(f'“{one}”' for one in queries)}: {counted(sum(found), 'new passages')}."

    async def read(self, number: str) -> str:
        numbered = {str(n): passage for n, (passage, _) in enumerate(self.lines, 1)}
        if not (passage := numbered.get(number.strip(" [].#"))):
            return "Refused: there is no sentence with that number."
        return f"{counted(await self.look_up('read', Lookup(sources=self.sources, around=passage)), 'new passages')}."

    async def reflect(self) -> str:
        given = await self.ask("reflect", "reflect", 160, Reflection)
        self.reflected = given.model_fields_set == set(Reflection.model_fields) and given.go_on is not None
        if not self.reflected:
            return "Refused: a reflection has four parts."
        parts = {"Covered": given.covered, "Missing": given.missing, "Quality": given.quality}
        said = " ".join(f"{name}: {part[:200].rstrip('.') or 'nothing'}." for name, part in parts.items())
        return f"{said} {'Go on' if given.go_on else 'Enough'}."

    async def finish(self) -> Claim:
        if not (lines := self.lines):
            return Claim(sentence=self.claim, status="not_found", why="No passage shares its words.")
        numbers = [str(number) for number in range(1, len(lines) + 1)]
        # Code would refuse any other, and a small model often points to one.
        apt = [n for n, line in zip(numbers, lines, strict=True) if is_about(self.claim, *_in_context(*line))]
        schema = Evidence.json_schema(sentence={"enum": apt or numbers})
        given = await self.ask("finish", "finish", 60, Evidence, schema)
        if given.sentence not in numbers:
            return Claim(
                sentence=self.claim, status="not_found", why="The model pointed to no sentence of the sources."
            )
        passage, span = lines[int(given.sentence) - 1]
        quote, context = _in_context(passage, span)
        status, why = ruled(self.claim, given.verdict, quote, context)
        place = {"source": passage.source, "quote": quote, "start": passage.start + span.start}
        return Claim.model_validate({"sentence": self.claim, "status": status, "why": why, **place})


def _in_context(passage: Passage, span: prose.Span) -> tuple[str, str]:
    return passage.text[slice(*span)], f"{passage.source.title}. {passage.text}"


async def research(
    rt: Runtime, path: StepPath, claim: str, sources: tuple[Source, ...], *, must_reflect: bool = True
) -> tuple[Claim, list[Move]]:
    inquiry = _Inquiry(rt, path, claim, sources, must_reflect)
    while len(inquiry.moves) < MOST_MOVES:
        actions = inquiry.actions
        schema = NextMove.json_schema(action={"enum": actions})
        given = await inquiry.ask("move", "move", 200, NextMove, schema, actions=actions)
        move = Move(**{name: said[:300] for name, said in given})
        action = move.action.casefold()
        if action == "finish" and must_reflect and not inquiry.reflected:
            result = "Refused: reflect first."
        elif action not in actions and not (action == "finish" and inquiry.searched):
            result = f"Refused: the choices are {', '.join(actions)}."
        elif action != "think" and not (move.expect and move.use and move.otherwise):
            result = "Refused: say what you expect, how you will use it, and what you will do otherwise."
        elif action == "finish":
            found = await inquiry.finish()
            return found, [*inquiry.moves, move.model_copy(update={"result": found.status.replace("_", " ")})]
        elif action == "reflect":
            result = await inquiry.reflect()
        else:
            result = (
                ""
                if action == "think"
                else await (inquiry.search if action == "search" else inquiry.read)(move.argument)
            )
        inquiry.moves.append(move.model_copy(update={"result": result}))
    return Claim(sentence=claim, status="not_found", why="The search ran out of turns."), inquiry.moves
