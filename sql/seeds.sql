-- How many served products have each seed.
with {served}
select seed, count(*) as products from served group by seed order by seed limit $bound
