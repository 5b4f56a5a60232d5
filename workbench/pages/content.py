"""What the pages say. Templates get only these values, so none can show a note, a curator or a path."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from babel import Locale

from workbench.export.names import names_by_language
from workbench.knowledge.caution import CAUTION, CAUTIOUS, Verdict
from workbench.knowledge.treatments import TREATMENT
from workbench.language.tags import ANY_LANGUAGE, plain, tag_form, words
from workbench.log.ledger import Ledger
from workbench.pages import addresses, questions

_MOST_SIBLINGS = 12


@dataclass(frozen=True)
class Translation:
    code: str
    language: str
    names: Sequence[str]


@dataclass(frozen=True)
class PublicIngredient:
    id: str
    name: str
    # "is" or "are".
    verb: str
    is_treatment: bool
    other_names: Sequence[str]
    translations: Sequence[Translation]
    # Every name by which the search box finds it, misspellings too.
    searched: Sequence[str]


@dataclass(frozen=True)
class PublicCondition:
    name: str
    # Its name in a list, and what follows "OK for" in a sentence.
    label: str
    wording: str
    address: str


@dataclass(frozen=True)
class PublicVerdict:
    """An ingredient under a condition. With no verdict, it has no page, and so no address."""

    ingredient: PublicIngredient
    condition: PublicCondition
    verdict: str | None = None
    address: str | None = None
    reason: str = ""
    portion: str = ""
    source: str = ""


@dataclass(frozen=True)
class ProductCase:
    """Another verdict, which an ingredient has only in the products that have one claim or category."""

    # That tag in words, such as "no lactose".
    products: str
    answer: PublicVerdict
    is_riskier: bool


@dataclass(frozen=True)
class AnswerPage:
    answer: PublicVerdict
    cases: Sequence[ProductCase]
    # The ancestor whose rule gives the verdict, unless the ingredient has a rule of its own.
    family: PublicVerdict | None
    # The broadest kinds of it, at any depth, that are more cautious than it is.
    riskier_kinds: Sequence[PublicVerdict]
    parents: Sequence[PublicVerdict]
    kinds: Sequence[PublicVerdict]
    siblings: Sequence[PublicVerdict]
    other_conditions: Sequence[PublicVerdict]


@dataclass(frozen=True)
class FlaggedFamily:
    head: PublicVerdict
    # Its descendants that have the same verdict for the same reason, and those that are `ok` all the same.
    members: Sequence[PublicVerdict]
    exceptions: Sequence[PublicVerdict]


@dataclass(frozen=True)
class ReasonGroup:
    # Empty where the rules give none.
    reason: str
    families: Sequence[FlaggedFamily]


class Content:
    """Everything is in the order of the alphabet, which tells nothing of lookups."""

    def __init__(self, ledger: Ledger, wordings: Mapping[str, str]) -> None:
        self._ledger = ledger
        self._taxonomy = ledger.knowledge.taxonomy
        self._rule_book = ledger.knowledge.rule_book
        self.conditions = [_condition(name, wordings.get(name)) for name in sorted(self._rule_book.conditions)]
        languages = Locale("en").languages
        named = names_by_language(self._taxonomy)
        ingredients = [self._ingredient(key, names, languages) for key, names in named.items()]
        ingredients.sort(key=lambda each: (plain(each.name), each.id))
        self._place = {each.id: place for place, each in enumerate(ingredients)}
        # By id, its verdict under each condition.
        self._verdicts = {
            each.id: {condition.name: self._verdict(each, condition) for condition in self.conditions}
            for each in ingredients
        }

    @cached_property
    def answered(self) -> list[list[PublicVerdict]]:
        """For each ingredient that has a page, its verdict under every condition."""
        rows = (list(by_condition.values()) for by_condition in self._verdicts.values())
        return [row for row in rows if any(each.verdict for each in row)]

    def answer_page(self, answer: PublicVerdict) -> AnswerPage:
        key, condition = answer.ingredient.id, answer.condition.name
        holder = self._rule_book.verdicts(key)[condition].ingredient
        return AnswerPage(
            answer,
            cases=self._cases(answer),
            family=None if holder == key else self._verdicts[holder][condition],
            riskier_kinds=self._riskier_kinds(answer),
            parents=self._listed(self._taxonomy.entries[key].parents, condition),
            kinds=self._listed(self._taxonomy.children.get(key, ()), condition),
            siblings=self._siblings(key, condition),
            other_conditions=[each for name, each in self._verdicts[key].items() if name != condition],
        )

    def flagged(self, condition: PublicCondition) -> list[ReasonGroup]:
        """What is `limit` or `avoid`, by reason. What has no reason comes last."""
        by_reason: dict[str, list[FlaggedFamily]] = {}
        for by_condition in self._verdicts.values():
            own = by_condition[condition.name]
            if own.verdict in CAUTIOUS and self._heads_a_family(own):
                by_reason.setdefault(own.reason, []).append(self._family(own))
        return [
            ReasonGroup(reason, sorted(by_reason[reason], key=lambda each: -CAUTION[each.head.verdict]))
            for reason in sorted(by_reason, key=lambda reason: (not reason, plain(reason), reason))
        ]

    def flagged_cases(self, condition: PublicCondition) -> list[ProductCase]:
        """What is more cautious in some products, by a rule on that very ingredient."""
        usual = (by_condition[condition.name] for by_condition in self._verdicts.values())
        return [case for each in usual for case in self._cases(each, own_only=True) if case.is_riskier]

    def _cases(self, usual: PublicVerdict, own_only: bool = False) -> list[ProductCase]:
        key, condition = usual.ingredient.id, usual.condition.name
        found = []
        for when in self._rule_book.whens:
            rule = self._rule_book.on([when]).verdicts(key).get(condition)
            if rule is None or not rule.when or (own_only and rule.ingredient != key):
                continue
            if (rule.verdict, rule.portion) != (usual.verdict, usual.portion):
                answer = replace(
                    usual, verdict=rule.verdict, reason=rule.reason, portion=rule.portion, source=rule.source
                )
                found.append(ProductCase(words(when), answer, CAUTION[rule.verdict] > CAUTION[usual.verdict]))
        return found

    def _heads_a_family(self, own: PublicVerdict) -> bool:
        parents = self._listed(self._taxonomy.entries[own.ingredient.id].parents, own.condition.name)
        return not any(_alike(own, parent) for parent in parents)

    def _family(self, head: PublicVerdict) -> FlaggedFamily:
        below = self._listed(self._taxonomy.descendants(head.ingredient.id), head.condition.name)
        members = [each for each in below if _alike(head, each)]
        return FlaggedFamily(head, members, exceptions=[each for each in below if each.verdict == Verdict.OK])

    def _riskier_kinds(self, answer: PublicVerdict) -> list[PublicVerdict]:
        """Whoever reads that flour is `ok` must also read that wheat flour is not, and that a suspect may not be."""
        condition = answer.condition.name
        riskier = set()
        for key in self._taxonomy.descendants(answer.ingredient.id):
            verdict = self._verdicts[key][condition].verdict
            if CAUTION[verdict] <= CAUTION[answer.verdict]:
                continue
            if verdict in CAUTIOUS or self._ledger.knowledge.why_waiting(key, [condition]):
                riskier.add(key)
        broadest = [key for key in riskier if riskier.isdisjoint(self._taxonomy.entries[key].parents)]
        return self._listed(broadest, condition)

    def _siblings(self, key: str, condition: str) -> list[PublicVerdict]:
        """In a large family, those next to it in the alphabet."""
        parents = self._taxonomy.entries[key].parents
        siblings = {each for parent in parents for each in self._taxonomy.children[parent]} - {key, *parents}
        with_page = [each for each in siblings if self._verdicts[each][condition].verdict]
        with_page.sort(key=lambda each: (abs(self._place[each] - self._place[key]), each))
        return self._listed(with_page[:_MOST_SIBLINGS], condition)

    def _listed(self, ingredients: Iterable[str], condition: str) -> list[PublicVerdict]:
        return [self._verdicts[key][condition] for key in sorted(ingredients, key=self._place.__getitem__)]

    def _verdict(self, ingredient: PublicIngredient, condition: PublicCondition) -> PublicVerdict:
        rule = self._rule_book.verdicts(ingredient.id).get(condition.name)
        if rule is None:
            return PublicVerdict(ingredient, condition)
        address = addresses.of_answer(ingredient.id, condition.name)
        return PublicVerdict(ingredient, condition, rule.verdict, address, rule.reason, rule.portion, rule.source)

    def _ingredient(
        self, key: str, names: Mapping[str, Sequence[str]], languages: Mapping[str, str]
    ) -> PublicIngredient:
        name, is_treatment = self._taxonomy.label(key), self._taxonomy.is_treatment(key)
        if is_treatment and key != TREATMENT:
            # A bare "dried: OK" would be taken for every dried food.
            name = f"the treatment “{name.partition(' (')[0]}”"
        shown = {code: self._not_local(key, code, own) for code, own in names.items()}
        english = dict.fromkeys([*shown.get("en", ()), *shown.get(ANY_LANGUAGE, ())])
        translations = [
            Translation(code, languages[code], own)
            for code, own in shown.items()
            if own and code != "en" and code.isalpha() and code in languages
        ]
        return PublicIngredient(
            key,
            name,
            questions.verb_for(name),
            is_treatment,
            other_names=[each for each in english if each.lower() != name.lower()],
            translations=sorted(translations, key=lambda each: each.language),
            searched=list(dict.fromkeys([name, *english, *(each for own in names.values() for each in own)])),
        )

    def _not_local(self, key: str, language: str, names: Sequence[str]) -> Sequence[str]:
        """A local name, such as a misspelling, finds a page but is not printed on it."""
        if not self._taxonomy.aliases.get(key):
            return names
        return [name for name in names if not self._ledger.is_local(tag_form(language, name))]


def _condition(name: str, wording: str | None) -> PublicCondition:
    address = addresses.of_condition(name)
    return PublicCondition(name, questions.label(name), wording or questions.usual_wording(name), address)


def _alike(first: PublicVerdict, second: PublicVerdict) -> bool:
    return (first.verdict, first.reason) == (second.verdict, second.reason)
