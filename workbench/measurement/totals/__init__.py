"""Each tag's products and seed over the whole catalog, in tag form. A product counts once for a tag.

The totals are `tag, products, seed, spellings`, in no order. `spellings` are the other ways in which the catalog writes
the tag, which a later query needs in order to find its products.
"""
