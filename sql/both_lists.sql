-- A product's two lists, as Python counts them.
tags, case when $by_printed_list::boolean then printed end as printed
