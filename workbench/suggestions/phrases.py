"""Label wording that is no ingredient, in nine languages, as plain text."""

import re
from dataclasses import dataclass

from workbench.language import denials


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_AMOUNT = r"\d+(?: \d+)?(?: percent)?"
# Open Food Facts writes "or" as "and" in tags.
_OR = "(?:or|and|ou|et|oder|und|o|y|e|of|en|lub|i|eller|och)"

# Wording around a real ingredient: what is left without it is that ingredient.
_FRAME = _any_of(
    denials.UNPROMISED,
    rf"(?:may contain )?(?:{_AMOUNT} {_OR} less|(?:less|no more|not more) than {_AMOUNT})(?: of)?",
    rf"(?:may contain )?(?:one {_OR} more|each) of(?: the following)?|the following",
    rf"(?:moins de|weniger als|menos del?|meno del?|meno di|minder dan) {_AMOUNT}(?: de| di| von| van| d)?",
    rf"{_AMOUNT} {_OR} (?:moins|weniger|menos|meno|minder)(?: de| di| von| van| d)?",
    r"in (?:varying|variable) (?:proportions?|amounts|quantities)|en proportions? variables?",
    r"in (?:veranderlichen|wechselnden|variablen) (?:gewichts)?anteilen|en proporcion(?:es)? variables?",
    r"in proporzion[ei] variabil[ei]|in (?:wisselende|variabele) (?:verhouding(?:en)?|hoeveelheden)",
    r"skladniki|ingredienser|em proporc(?:ao|oes) variave(?:l|is)",
    rf"(?:mniej niz|ponizej|mindre an) {_AMOUNT}|w zmiennych proporcjach|i varierande (?:mangd|proportion(?:er)?)",
    r"ingredients?|ingredient[ei]s?|ingredienten|zutaten|^(?:freshly )?made (?:from|with|of)",
    r"(?:added )?(?:to|for) (?:preserve|protect|maintain|retain|promote) (?:freshness|flavou?r|colou?r|quality)"
    r"(?: retention)?|(?:added )?for (?:freshness|colou?r|tartness)|(?:added )?to prevent (?:caking|sticking|spoilage)",
    r"^(?:(?:issue?s? )?de l agriculture biologique|from organic (?:farming|agriculture)|d[ea] agricoltura biologica"
    r"|(?:aus )?(?:kontrolliert )?(?:biologischem|okologischem) (?:anbau|landbau)|de agricultura (?:eco|bio)logica"
    r"|(?:van|uit) biologische (?:teelt|landbouw)|z rolnictwa ekologicznego|fran ekologisk odling)$",
    r"(?:added |used )?(?:as|as an?|an?) (?:emulsifier|preservative|antioxidant|stabili[sz]er|[a-z]+ing agent)s?$",
)
# Apart from the frame, since it may be the end of a warning: "may also contain".
_HAS = _any_of(
    r"(?<!not )contains?(?! no\b)|contien(?:nen)?t|enthalt|contienen?|bevat|contem|zawiera(?:ja)?|innehaller",
    r"^(?:allergens?|allergen(?:es?|i|en|er|y)|alergen(?:os|ios|y)|warning)(?= (?:cont|enthalt|bevat|zawiera|inneh))",
)
_MAY = (
    "(?:may|might|can|could|possibly|peu(?:ven)?t|pouvant|pourrai(?:en)?t|susceptibles?|pueden?|podrian?|puo|possono"
    "|potrebbe(?:ro)?|pode(?:m|ra|ria)?|mo[zg][ea]|kan)"
)
_MAYBE = (
    r"(?:possibl[ey]s?|possibil[ei]|posibles?|posiblemente|possive(?:l|is)|possivelmente|eventu[ae]l\w*|moglich\w*"
    r"|mogelijk\w*|mozliw\w+|mojlig\w*|fortuites?|accidental\w*|unbeabsichtigt\w*)"
)
# Words that lead up to a warning or to advice, and name no ingredient.
_LEAD_IN = _any_of(
    _MAYBE,
    rf"{_MAY} (?:include|have|be|tener|haber|presentar|comporter|presenter|avoir|presentare|ter)",
    r"(?:no|without|sans|ohne|sin|senza|zonder|sem|bez|utan)$",
    r"\w*(?:all?erg[ei]|alerg[ei])(?!n ?(?:free|frei|vrij|fri))\w*|allergy|advice|warning|caution|note",
    r"attention|achtung|hinweis|atencion|advertencia|attenzione|avvertenz[ae]|let op|atencao|aviso|uwaga|obs|varning",
    r"also|aussi|egalement|auch|ausserdem|tambien|ademas|anche|inoltre|ook|tambem|rowniez|takze|aven|ocksa",
    r"(?:our |this |the |ce |le |dieses |das |este |el |questo |il |dit |het |o |ten |denna )?"
    r"(?:products?|produits?|produkt(?:en?)?|productos?|prodott[oi]|produtos?)$",
    r"(?:risks?|risques?|risiko|gefahr|riesgo|rischio|risico|risco|ryzyko)(?: (?:of|de|di|einer|von|op|for))?",
    r"(?:wash|rinse|stir|cook|heat|shake)(?: well| thoroughly)?|bien|agiter|agitare?|schudden|skakas|wstrzasnac",
    r"ideal[e]?|perfect|informations?(?: sur| on| about)?|en gras|in bold|(?:sont )?(?:destinees|a destination)",
)
_PRESENCE = "(?:presence|presenza|presencia|presenca|vorhandensein|aanwezigheid|obecnosc|forekomst|contaminat?i\\w+)"
_MADE = (
    r"(?:made|produced|manufactured|processed|pack(?:ag)?ed|prepared|baked|(?:fabri|elabor|transform|produ|prodot"
    r"|prepar|condition|confezion|envas|embal|lavorat|proces|wyproduk|wytworz|pakow|tillverk|geproduc|gemaakt|verwerkt"
    r"|bereid|verpa|hergestellt|verarbeitet)\w*)"
)
_WORKS = (
    r"(?:facilit(?:y|ies)|factory|premises|equipment|environment|kitchen|ateliers?|usine|etablissement|betrieb|anlagen?"
    r"|fabri(?:c?k|ek|ca)\w{0,2}|instalaci\w+|instalac\w+|establecimiento|estabelecimento|stabiliment[oi]|impianto"
    r"|bedrijf|omgeving|zaklad\w*|anlaggning\w*|lokaler)"
)
# These are places only after a word such as "made": a plant or a line can also be food.
_PLACE = (
    r"(?:plant|lines?|site|bakery|lignes?|chaines?|locaux|linien?|werk|lineas?|planta|equipos?|obrador|linee|laboratorio"
    r"|ambiente|\w*lijn|ruimte|linhas?|equipamentos?|local|linii|linje|bageri|miljo)"
)
_HANDLES = r"(?:handl|us(?=es|ing)|process|utilis|manipul|trait|utiliz|lavor|verarbeit|verwerk|hanter)\w+"
_IN = "(?:in|on|dans|sur|en|em|num|numa|su|auf|im|op|w|na|i|pa)"
# What follows these words is not in the recipe.
_WARNING = _any_of(
    rf"{_MAY} (?:\w+ ){{0,3}}(?:contains?|contenir|contener|contenere|conter|zawierac|innehalla)",
    r"(?:kann|konnen|konnte|kan|kunnen) (?:\w+ ){0,12}(?:enthalten|bevatten)",
    rf"(?:contains?|contient|enthalt|contiene|bevat|contem|zawiera|innehaller) {_MAYBE}",
    rf"{_MAYBE} (?:contains?|contiene)|spar av",
    r"traces? (?:eventuelles?|possibles?|amounts?|of|de|d)|traces|(?:kann )?spuren(?: von)?|trazas(?: de)?",
    r"(?:kan )?sporen(?: van| bevatten)?|tracce(?: di)?|vestigios(?: de)?|tracos(?: de)?|sladow\w+ ilosci|slady",
    rf"{_MAYBE}(?: \w+)? {_PRESENCE}|{_PRESENCE} (?:\w+ )?{_MAYBE}|for allergens|allergy advice",
    r"cross ?(?:contact|contamination)|contamina\w+ (?:croisee|cruzada|incrociata)|kreuzkontamination|kruisbesmetting",
    rf"(?:{_MADE}(?: \w+){{0,4}} )?{_IN}(?: \w+){{0,2}} {_WORKS}|{_MADE} {_IN}(?: \w+){{0,2}} {_PLACE}",
    rf"(?:our |shared |shares )?(?:{_WORKS}|bakery)(?: that| which| qui| que| che| also)* {_HANDLES}|shares equipment",
)
# What a product is eaten with, or what a child may choke on, is not in the recipe either.
_BESIDE = _any_of(
    r"(?:serve|enjoy|eat|dilute)(?: \w+)? with|just add|(?:a )?(?:servir|consommer|deguster|diluer)(?: \w+)? avec",
    r"(?:servir|servire|tomar|consumir|gustare) co[nm]|serveer met|serveren met|serveras? med|podawac z",
    r"mit (?:\w+ ){1,3}(?:servieren|geniessen)|(?:small |young )?children (?:can|may) choke|choking hazard",
)
_ADVICE = _any_of(
    r"(?:keep|store)d? (?:it )?(?:in|at|away|out|below|under|refrigerated|frozen|chilled|cool|dry|upright)",
    r"refrigerate|(?:once|after) open(?:ed|ing)|best before|use (?:by|within)|consume within|shake (?:well|before)",
    r"do not (?:re)?freeze|(?:packaged|packed) (?:in|under)(?: a)? (?:protective|modified) atmosphere|suitable for",
    r"se conserve|conserve (?:em|dans)|consommer de preference|(?:une )?consommation excessive|excessive consumption",
    r"(?:a )?conserve[rz]|a consommer|apres ouverture|ne pas recongeler|agiter avant",
    r"(?:conditionnee?s? )?sous atmosphere protectrice|(?:sont )?indiques en gras",
    r"(?:kuhl|trocken|gekuhlt|lichtgeschutzt)(?: und \w+)? (?:lagern|aufbewahren)",
    r"vor (?:warme|licht)(?: und \w+)? schutzen",
    r"mindestens haltbar|nach dem offnen|unter schutzatmosphare(?: verpackt)?|vor gebrauch",
    r"conservar|conservese|mantener|mantengase|consumir|una vez abierto|(?:envasado )?en atmosfera protectora",
    r"conservare|(?:da )?consumar(?:si|e)|dopo l apertura|(?:confezionato )?in atmosfera protettiva",
    r"(?:koel|droog|gekoeld|donker)(?: en \w+)? bewaren|bewaren|ten ?minste houdbaar|na open(?:en|ing)",
    r"(?:verpakt )?onder beschermende atmosfeer",
    r"manter|apos (?:a )?abert(?:o|ura)|(?:embalado )?em atmosfera protec?tora|agitar antes",
    r"przechowywac|po otwarciu|najlepiej spozyc|nalezy spozyc|(?:pakowan\w+ )?w atmosferze ochronnej",
    r"(?:before|prior to) (?:use|using|eating|serving|consumption|drinking)",
    r"avant (?:\w+ )?(?:emploi|usage|consommation)",
    r"ne pas consommer|vor (?:dem )?(?:verzehr|gebrauch)|antes de[l]? (?:usar|uso|consumo|servir)|voor gebruik",
    r"prima (?:dell uso|del consumo)|przed (?:uzyciem|spozyciem)|fore (?:anvandning|servering)",
    r"consult (?:your|a) (?:doctor|physician)|(?:tenir )?hors de (?:la )?portee",
    r"(?:not for children|nicht fur kinder)(?: (?:under|unter) \d+)?",
    r"forvaras|forvara|bast fore|efter oppnan\w+|oppnad forpackning|(?:forpackad )?i (?:en )?skyddande atmosfar",
)
# Whom a product suits. Any ingredient in such a sentence is what those people avoid.
_SUITS = _any_of(
    r"(?:(?:not|un) ?)?(?:suitable|recommended|intended|safe|approved) for|allerg(?:y|en) sufferers",
    r"(?:ne )?convien(?:nen)?t (?:pas )?(?:aux?|a|pour)|(?:deconseille|adapte|recommande)e?s? (?:aux?|a|pour)",
    r"(?:un)?geeignet|empfohlen|(?:no )?(?:apt|adecuad|recomendad|indicad)[oa]s? para|(?:on)?geschikt",
    r"(?:non )?(?:adatt|idone|indicat|consigliat|sconsigliat)[oaie] (?:a|ai|al|alle|agli|per)",
    r"(?:nao )?(?:adequad|apropriad|propri|impropri)[oa]s? (?:para|a)",
    r"(?:nie ?)?(?:odpowiedni|zalecan|wskazan|przeznaczon)\w* dla|(?:nie )?nadaje sie dla",
    r"(?:for|pour|aux|fur|para|per|agli|ai|voor|dla)(?=(?: \w+){0,4} "
    r"\w*(?:all?ergi(?:c[oi]?s?|ques|ker|sch|es|e)|alergi[ck]\w+|intoll?er[ae]n\w+|uczulon\w+|co?elia[cq]\w*)\b)",
    r"^(?:vegan|vegetarian|co?eliac) friendly$",
    r"o?lampli\w+ for|passar (?:inte |ej |aven )?(?:for|veganer|vegetarianer)",
)
_CONTAINS = _any_of(
    r"(?:this |ce |dieses |este |questo |dit |ten |denna )?(?:product|produit|produkte?n?|producto|prodotto|produto)",
    r"do(?:es)?|contains?|made|certified|naturally|guaranteed|garantie?|ne|contien(?:nen)?t|enthalt|contienen?",
    r"naturellement|von natur aus|naturlich|naturalmente|van nature|naturalnie|naturligt|garanti(?:ert|zado|to|do)",
    r"recipe|recette|rezeptur|receta|ricetta|recept|receita|containing ingredients",
    r"(?:il|el|o) (?:prodotto|producto|produto)|gegarandeerd|garanterat|is|est|ist|es|jest|ar",
    r"bevat|contem|zawiera|innehaller|added|ajoute?e?s?|zugesetzt\w*|anadid[oa]s?|aggiunt[ioae]|adicionad[oa]s?",
)
_ADVICE_WORDS = _any_of(
    "cool|dry|place|light|heat|frais|sec|froid|endroit|lumiere|chaleur|fresco|seco|asciutto|lugar|luogo|koel|droog"
    "|local|suchym|chlodnym|miejscu|torrt|svalt"
)
_FILLER = (
    r"(?:\d+(?:m?g|kg|ml)?|[a-z]|m?g|kg|ml|cl|oz|kcal|kj|min(?:imum)?|max(?:imum)?|percent|also|and|or|of|the|this|product"
    r"|produit|produkt|producto|prodotto|ce|dit|dieses|este|il|de|des|du|la|le|les|et|ou|und|oder|von|di|en|van)"
)
# The later items of "no artificial colours or flavours".
_LISTED = re.compile(rf"\b(?:artificial|artifici[ae]l\w*|kunstlich\w*|kunstmatige|sztuczn\w+) | {_OR} \w+$")
_ONLY_FILLER = re.compile(rf"(?:{_FILLER}(?: |$))*")
_LOOSE_ENDS = re.compile(r"^(?:(?:and|or|of|et|und|de|du|des|di|van) )+|(?: (?:and|or|of|et|und))+$")


@dataclass(frozen=True)
class Reading:
    # The words that may name an ingredient of the product.
    ingredient: str
    # The words after a warning or advice, or under a claim of absence, which usually do not.
    aside: str = ""
    # What kind of wording was found, for a curator; empty for none.
    wording: str = ""
    # Whether the aside might still be an ingredient, run into the advice by lost punctuation.
    run_on: bool = False
    absent: bool = False


def read(text: str) -> Reading:
    if suits := _SUITS.search(text):
        # German, Dutch and others put the verb last, so only a wording that leads on can follow an ingredient.
        before = _lead(_CONTAINS.sub(" ", denials.without_denials(text[: suits.start()] + "x")[:-1]))
        if not before or suits.end() == len(text) or suits[0].endswith(("geeignet", "geschikt", "empfohlen")):
            return Reading("", wording=f'Advice on whom it suits ("{suits[0]}")')
        return Reading(before, wording="Advice on whom it suits")
    said = " ".join(_CONTAINS.sub(" ", re.sub(r"\b(?:doesn t|don t)\b", "does not", text)).split())
    if (absent := denials.denied(said)) and not _content(denials.without_denials(_LISTED.sub("", said))):
        return Reading("", " ".join(absent), "A claim that something is absent", absent=True)
    rest = " ".join(_FRAME.sub(" ", text).split())
    warning, advice = _WARNING.search(rest) or _BESIDE.search(rest), _ADVICE.search(rest)
    if warning and (not advice or warning.start() <= advice.start()):
        after = _content(warning.re.sub(" ", rest[warning.start() :]))
        wording = f'{"An allergen warning" if warning.re is _WARNING else "Advice on use"} ("{warning[0]}")'
        return Reading(_lead(_HAS.sub(" ", rest[: warning.start()])), after, wording)
    rest = " ".join(_HAS.sub(" ", rest).split())
    advice = _ADVICE.search(rest)
    if advice:
        after = _ADVICE_WORDS.sub(" ", _ADVICE.sub(" ", rest[advice.start() :]))
        wording = f'Advice on storage or use ("{advice[0]}")'
        return Reading(_lead(rest[: advice.start()]), _content(after), wording, run_on=True)
    if re.search("all?erg", rest) and not _lead(rest):
        return Reading("", wording="The heading of an allergen warning")
    if rest != text:
        return Reading(_content(rest), wording="Stock wording of labels")
    if content := _content(text):
        return Reading(content)
    return Reading("", wording="Only a quantity or a stray word")


def _lead(text: str) -> str:
    """What stands before a warning. Beside an ingredient, a word such as "product" is a part of its name."""
    return _content(text) if _content(_LEAD_IN.sub(" ", " ".join(_LEAD_IN.sub(" ", text.strip()).split()))) else ""


def _content(text: str) -> str:
    text = " ".join(text.split())
    return "" if _ONLY_FILLER.fullmatch(text) else _LOOSE_ENDS.sub("", text)
