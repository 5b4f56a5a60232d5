-- As ../postgres/has_printed_list.sql. Nearly every list shows it by its first tag.
($by_printed_list::boolean and coalesce(case when printed[1] <> '' then true else list_max(printed) <> '' end, false))
