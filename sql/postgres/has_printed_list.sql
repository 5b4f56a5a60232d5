-- Whether a product goes by its printed list. One of nothing but null and empty tags is none.
($by_printed_list::boolean and coalesce('' <> any(printed), false))
