"""What queues, buckets and states are called on screen."""

QUEUE_TITLES = {
    "all": "Every tag that counts",
    "unnamed": "Words we cannot name",
    "unscored": "Ingredients we cannot score",
    "products": "Products we cannot read",
    "doubts": "Answers we doubt",
}


BUCKET_TITLES = {
    "invalid": "Not a barcode",
    "over_cap": "Over the cap",
    "absent": "Not in the catalog",
    "withheld": "Withheld",
    "other_country": "Another country",
    "no_ingredients": "No ingredients",
    "unnamed": "A word we cannot name",
    "unscored": "An ingredient we cannot score",
    "answerable": "No gap left",
    "doubted": "A label in doubt",
}


def for_condition(title: str, condition: str | None) -> str:
    if not title or not condition:
        return title
    return f"{title}, for {condition}"


STATES = {
    "unnamed": "We cannot name this word.",
    "unscored": "We can name this ingredient, but not score it.",
    "scored": "This ingredient is named and scored.",
    "ignored": "A curator decided that this is not an ingredient.",
    "split": "A curator decided that this word is several ingredients, or a warning of traces.",
    "read": "This word is made of known words, so it needs no decision. Any decision on it comes first.",
    "deferred": "This row is deferred: it is hidden, but still a gap.",
    "all": "Without a taxonomy, it can be neither named nor scored.",
}
