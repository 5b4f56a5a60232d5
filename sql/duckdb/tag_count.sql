-- Finding first positions is quadratic in a product's tags, so their limit is enforced before it starts.
case when len(tags) > $most_tags then error($too_many_tags) else len(tags) end
