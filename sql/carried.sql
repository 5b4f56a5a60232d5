-- The tags of the looked-up products, which are served ones already. PostgreSQL finds them by index, where a left join
-- in the totals would make it hash the whole table and give up its parallel workers. It is also all that a refresh needs.
with {looked_up}
select lookup, {both_lists}
from ({catalog}) as catalog join looked_up using (barcode)
limit $bound
