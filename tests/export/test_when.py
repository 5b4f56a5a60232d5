"""The app never serves an answer that rests on a claim or a category which the product has lost."""

import workbench
from tests.export import manual
from tests.export.test_app_answers import assert_agree, catalog, hand_over
from tests.worlds import product
from workbench import Decision

PRODUCTS = [
    product(1001, ["en:milk"], labels_tags=["en:no-lactose"]),
    product(1002, ["en:milk"], categories_tags=["en:dairies", "en:hard-cheeses"]),
    product(1003, ["en:rice"], categories_tags=["en:rices"]),
]


def test_an_answer_goes_with_the_tag_that_it_rests_on_and_with_no_other(postgres, database):
    settings = catalog(postgres, PRODUCTS) | {"decisions": "log.jsonl"}
    verdicts = [
        Decision.give_verdict("en:milk", "ok", "lactose", when="en:no-lactose"),
        Decision.give_verdict("en:milk", "ok", "lactose", when="en:hard-cheeses", portion="40 g"),
        Decision.give_verdict("en:rice", "avoid", "lactose", when="en:rice-puddings"),
    ]
    workbench.decide(verdicts, **settings)
    hand_over(postgres, settings)
    assert_agree(database, PRODUCTS, settings)

    def after(change):
        database.execute(f"update catalog.products set {change}")
        return manual.answers(database, ["1001", "1002", "1003"], "lactose")

    assert after("categories_tags = categories_tags || '{en:foods}'") == ["ok", "ok", "ok"]
    assert after("categories_tags = array_remove(categories_tags, 'en:hard-cheeses')") == ["ok", "unknown", "ok"]
    assert after("labels_tags = null") == ["unknown", "unknown", "ok"]
    assert after("categories_tags = '{en:rice-puddings}'") == ["unknown", "unknown", "unknown"]
